"""Messages, incidents, tasks and the brief."""
