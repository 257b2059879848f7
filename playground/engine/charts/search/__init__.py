"""Charts about the search for neighbours."""
