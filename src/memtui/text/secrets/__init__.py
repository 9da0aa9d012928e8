"""Find, mask and redact secrets."""
