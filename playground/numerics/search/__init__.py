"""Neighbour search. In large tables it is exact in `index`, and approximate in `cells`."""
