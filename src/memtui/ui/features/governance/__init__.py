"""The audit log, changes to policy, and secrets."""
