"""What keeps a memory useful: insights, outcomes, and the work that a database does in the background."""
