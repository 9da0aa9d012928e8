"""Ask git questions, and commit."""
