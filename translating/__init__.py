"""Keeps the catalogues in assets/locale up to date. See docs/languages.md."""
