"""Planners for reviewed policy, secrets and the audit log."""
