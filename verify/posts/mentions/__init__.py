"""What the text literally says: figures, workings, counts and the words between them."""
