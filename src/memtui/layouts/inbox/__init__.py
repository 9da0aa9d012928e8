"""Work items: the messages, incidents and tasks that are kept beside a store's memory."""
