"""Widgets that know nothing of memory."""
