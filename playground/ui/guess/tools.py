"""The canvas's tools for fitting by hand."""

from playground.ui.canvas.strokes import Tool

GUESS_TOOLS: tuple[Tool, ...] = ()
