"""Figures and tables for slides and papers. It needs Qt, but no window and no display."""
