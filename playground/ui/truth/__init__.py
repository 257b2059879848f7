"""Drawing the truth that the points come from."""
