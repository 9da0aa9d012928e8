"""Planners for a memory's life: adding, moving, replacing and archiving it."""
