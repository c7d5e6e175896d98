"""Writers, a reader and a follower on a throwaway server, all killed at random. Private: `memdb soak` runs it."""
