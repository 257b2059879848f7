"""A lesson in the window: the way through it, and the column that tells it."""
