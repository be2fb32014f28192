"""Formulas in symbols that define entropy, gain, Gini and their kin."""
