"""The MCP server behind `memdb mcp`. It needs the extra `mcp`."""
