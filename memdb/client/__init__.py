"""The Python API.

`aio/` has the public classes, which hand each call to the package of its concern: connections, writing, searching,
tending or operations. In every package, people edit `aio/`, and `make generate` makes `sync/` from it. The modules
beside those two do no I/O, and serve both.
"""
