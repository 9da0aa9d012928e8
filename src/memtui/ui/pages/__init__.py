"""What the detail panes say, as Rich renderables."""
