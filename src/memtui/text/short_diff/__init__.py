"""Diffs that name text which is kept elsewhere, instead of holding a copy of it."""
