"""Editing points precisely."""
