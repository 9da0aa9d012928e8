"""The verbs that make and review proposals."""
