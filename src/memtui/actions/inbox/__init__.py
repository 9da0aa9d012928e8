"""Planners for messages, incidents, tasks and the brief."""
