"""k nearest neighbours, for curves."""

MODELS: dict[type, type] = {}
