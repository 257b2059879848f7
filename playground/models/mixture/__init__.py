"""Gaussian mixtures."""

MODELS: dict[type, type] = {}
