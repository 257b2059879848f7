"""Gaussian processes."""

MODELS: dict[type, type] = {}
