"""Fits the weights in sql/search/weights.sql."""
