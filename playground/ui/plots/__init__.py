"""Figures as pyqtgraph plots, on screen and in exports."""
