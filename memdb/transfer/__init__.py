"""Files in and out of a scope: what `memdb import` and `memdb export` do. Private."""
