"""Neighbour search in large tables: exact in `index`, approximate in `cells`."""
