"""Claims as a TOML file that a person writes, or that is saved from a post."""
