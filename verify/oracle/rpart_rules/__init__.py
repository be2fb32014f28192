"""rpart's search, surrogates and cp, as they bear on any tree that is judged by its rules."""
