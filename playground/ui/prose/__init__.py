"""Marked-up text, pictures and the glossary."""
