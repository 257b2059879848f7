"""Random forests."""

MODELS: dict[type, type] = {}
