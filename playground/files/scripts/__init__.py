"""An experiment as a Python script or a notebook that repeats it."""

from playground.files.scripts.documents import FORMATS, save_script, script_of

__all__ = ["FORMATS", "save_script", "script_of"]
