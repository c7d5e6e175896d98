"""The public classes for asyncio, and the source of the blocking ones."""
