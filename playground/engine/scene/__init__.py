"""What the canvas shows of a report, as marks."""
