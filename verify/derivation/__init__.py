"""A tree becomes the steps that lead to it, as data. No words here."""
