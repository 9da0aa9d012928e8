"""The verbs about the audit log and changes to policy."""
