"""The one loop that every learner runs in, and its compilation."""
