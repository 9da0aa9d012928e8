"""The planners. Each turns an intent and a Snapshot into a Change, and does no I/O."""
