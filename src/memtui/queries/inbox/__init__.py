"""Questions about messages, incidents, tasks and the brief."""
