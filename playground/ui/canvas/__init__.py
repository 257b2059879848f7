"""The plane on which points are drawn, and the panes beside it."""
