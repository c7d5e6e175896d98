"""Learning from conversation."""
