"""Writing, moving, superseding, reviewing and archiving memories."""
