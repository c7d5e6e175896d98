"""Cards, messages and passages on their way into the journal."""
