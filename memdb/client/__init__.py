"""The Python API. People edit `aio`; `make sync` generates `sync` from it. The modules beside them serve both."""
