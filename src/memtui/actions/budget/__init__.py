"""Planners for what loads at start-up."""
