"""The lesson editor, which stands beside the stage. See docs/teaching.md."""
