"""Answers computed from the problem itself, with no sampling."""
