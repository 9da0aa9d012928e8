"""Questions about findings and their fixes."""
