"""Keep parsed files between runs."""
