"""Writing, moving, superseding, tidying and archiving memories."""
