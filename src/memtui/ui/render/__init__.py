"""Build what the rows and detail panes show, as Rich renderables."""
