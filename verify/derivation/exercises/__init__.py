"""Problems to be worked by hand: a seeded search for a small table whose tree is clear."""
