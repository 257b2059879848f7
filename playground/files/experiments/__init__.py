"""Experiments as `.playground` files. See docs/formats.md."""
