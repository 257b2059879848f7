"""Homework in the window: keeping answers, setting it, and marking it."""
