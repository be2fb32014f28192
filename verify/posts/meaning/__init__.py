"""What each statement is about: its table, node, attribute and quantity."""
