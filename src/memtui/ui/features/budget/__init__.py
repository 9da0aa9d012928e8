"""What each profile loads, and how to make it fit its limit."""
