"""Memory for Claude Code, through its hooks."""
