"""Pure questions to a Snapshot, by feature."""
