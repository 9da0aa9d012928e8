"""The Audit tab, and the keys that show or redact secrets."""
