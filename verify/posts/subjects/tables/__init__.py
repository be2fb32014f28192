"""The data tables that a post may be about, and the words that it uses for them."""
