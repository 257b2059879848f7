"""Lessons, their setups and their challenges. See docs/teaching.md."""
