"""Setting up a store, and the person's own theme and keys."""
