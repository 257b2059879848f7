"""Errors on rows that a fit has not seen, for one setting or many."""
