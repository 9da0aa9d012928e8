"""The Inbox tab: messages, incidents and tasks."""
