"""What a program prints, as formulas. Nothing is run: its names are only written out."""
