"""memdb and its peers, timed in turns on one server, with recall beside every speed."""
