"""Testing a program on generated tables."""
