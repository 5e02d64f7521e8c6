"""Runs: one that can be moved through in both directions, or many at once."""
