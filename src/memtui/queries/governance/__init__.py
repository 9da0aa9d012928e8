"""Questions about reviewed policy, secrets and the audit log."""
