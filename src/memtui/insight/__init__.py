"""Pure questions to a Snapshot."""
