"""The dialog that shows how a table was understood, before it opens."""
