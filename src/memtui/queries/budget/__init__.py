"""Questions about what loads at start-up."""
