"""A run held against the exact answers."""
