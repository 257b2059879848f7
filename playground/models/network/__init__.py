"""Small neural networks."""

MODELS: dict[type, type] = {}
