"""Each file format reduced to headings, lines and grids of plain text that know their places."""
