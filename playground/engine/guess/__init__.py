"""Being the model: a fit that the user makes by hand, and its errors."""
