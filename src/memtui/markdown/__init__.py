"""Markdown as lines with positions, and splices that leave every other character alone."""
