"""Read the store's config and the person's own settings."""
