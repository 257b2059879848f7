"""What the window holds: the experiment, its history, the view and the files."""
