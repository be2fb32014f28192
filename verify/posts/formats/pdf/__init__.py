"""A PDF has only glyphs and strokes at positions. Words, formulas and tables are rebuilt here."""
