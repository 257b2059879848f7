"""What is shown under a map."""
