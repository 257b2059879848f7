"""Data sets, models and lessons, chosen from their pictures."""
