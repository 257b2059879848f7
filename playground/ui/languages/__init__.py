"""Choosing the window's language, and changing it while the app runs."""
