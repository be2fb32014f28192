"""Figures that are alike in their place, and so mean alike, whatever their words."""
