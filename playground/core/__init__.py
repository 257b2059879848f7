"""Data, parameters, marks and errors: what every other layer is built from."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# Where assets and sample_data are: a wheel holds them inside the package, and a checkout beside it.
ROOT = _PACKAGE if (_PACKAGE / "sample_data").is_dir() else _PACKAGE.parent
