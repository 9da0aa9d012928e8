"""Planners for proposals and the queue."""
