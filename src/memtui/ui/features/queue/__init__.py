"""The Queue tab, where a person approves and rejects proposals."""
