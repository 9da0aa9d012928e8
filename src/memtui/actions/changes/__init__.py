"""Take back what others changed, and mark what was seen."""
