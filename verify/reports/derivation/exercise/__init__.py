"""An exercise as two handouts: the question sheet and its key."""
