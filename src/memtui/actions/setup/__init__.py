"""Planners for setting a store up."""
