"""Where the files that ship with the app are."""

from playground.core import ROOT

ASSETS = ROOT / "assets"
SAMPLE_DATA = ROOT / "sample_data"
