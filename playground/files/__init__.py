"""Tables, samples and experiments, from and to files."""
