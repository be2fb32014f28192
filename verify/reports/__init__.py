"""Records become words, in English and Chinese, for each output format."""
