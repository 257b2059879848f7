"""Decision trees."""

MODELS: dict[type, type] = {}
