"""Generated from ../aio by `make generate`. Do not edit."""
