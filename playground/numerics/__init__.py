"""Primitives that the algorithms call. They are tuned here, once, for every model."""
