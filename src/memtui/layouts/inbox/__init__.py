"""The files of messages, incidents and tasks."""
