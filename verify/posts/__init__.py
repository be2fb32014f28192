"""A post as it stands, read into claims: what is printed, where, and what it is about."""
