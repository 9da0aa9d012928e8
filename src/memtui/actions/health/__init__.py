"""Planners for findings and their fixes."""
