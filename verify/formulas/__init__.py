"""Arithmetic as people write it: one syntax tree for what a post prints and what we print."""
