"""An audit in words: for the terminal, as Markdown or HTML, and for programs."""
