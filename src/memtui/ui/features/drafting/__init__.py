"""Ask the person's own agent for a draft, or for a review of what loads."""
