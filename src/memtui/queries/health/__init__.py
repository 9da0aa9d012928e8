"""The health rules. Each module has some finders, and declares their rules in its `RULES` list."""
