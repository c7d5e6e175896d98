"""The Python API. People edit `aio`; `make generate` generates `sync` from it. The modules beside them serve both."""
