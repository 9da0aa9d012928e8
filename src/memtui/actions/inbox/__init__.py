"""Planners for messages, incidents and tasks."""
