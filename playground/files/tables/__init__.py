"""The steps behind `reading.read_table`.

`splitting` makes a `grid` of `cells`, which are judged by their `shapes`. `layout` tells its header
and data from the other lines, and `columns` reads the data as numbers or text. `formats` has the
files that are not plain text tables.
"""
