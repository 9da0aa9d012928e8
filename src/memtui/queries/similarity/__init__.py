"""Find texts that say the same, or the opposite."""
