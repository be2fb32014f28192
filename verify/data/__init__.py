"""The table, its readers and the bundled tables."""
