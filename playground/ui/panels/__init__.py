"""Panels send edits to the store and listen to it. They never talk to each other."""
