"""The verb that lists what has changed."""
