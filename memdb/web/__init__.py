"""The HTTP server behind `memdb serve`. It needs the extra `server`."""
