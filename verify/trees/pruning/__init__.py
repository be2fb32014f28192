"""Pruning: passes over a grown tree."""
