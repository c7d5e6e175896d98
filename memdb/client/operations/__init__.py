"""Looking after a whole store: its schema, its health, its indexes and its model."""
