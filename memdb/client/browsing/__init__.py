"""Listings, a page at a time."""
