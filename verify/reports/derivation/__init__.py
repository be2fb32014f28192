"""A derivation's steps become one document of blocks, which each format then writes out."""
