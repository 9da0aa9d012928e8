"""memtui's own layout, format 1."""
