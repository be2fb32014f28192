"""What each mention may be about, with the evidence for it."""
