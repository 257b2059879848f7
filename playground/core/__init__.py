"""Data, parameters, marks and errors: what every other layer is built from."""
