"""The terminal app. It holds no rules."""
