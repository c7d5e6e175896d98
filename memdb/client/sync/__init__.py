"""Generated from memdb.client.aio by `make generate`."""
