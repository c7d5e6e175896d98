"""The source of both APIs. After a change here, run `make generate`."""
