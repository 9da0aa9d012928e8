"""The verbs that find problems, and fix or dismiss them."""
