"""From a table, or a folder of graphs, to a data set."""
