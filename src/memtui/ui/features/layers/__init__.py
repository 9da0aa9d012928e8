"""The Layers tab, which lists every memory."""
