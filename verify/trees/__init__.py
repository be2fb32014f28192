"""Measures, candidate splits, rule sets, growing, pruning and predicting."""
