"""Ask a model for a draft, and check what it answers."""
