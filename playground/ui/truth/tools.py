"""The canvas's tools for drawing a truth."""

from playground.ui.canvas.strokes import Tool

TRUTH_TOOLS: tuple[Tool, ...] = ()
