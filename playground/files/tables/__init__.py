"""The steps behind `reading.read_table`.

`splitting` or `workbook` makes a `grid` of `cells`, judged by their `shapes`.
`layout` tells its header and data from the other lines,
and `columns` reads the data as numbers or text.
"""
