"""Where the files that ship with the app are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds them inside the package, and a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "sample_data").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
SAMPLE_DATA = _ROOT / "sample_data"
