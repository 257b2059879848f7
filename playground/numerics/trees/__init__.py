"""Decision trees: all the nodes of a level, in many trees, are split at once."""
