"""The schema's sources, and how they reach a database. Private."""
