"""Charts of the errors of many fits."""
