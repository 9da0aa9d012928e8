"""The verbs for messages, incidents, tasks and the brief."""
