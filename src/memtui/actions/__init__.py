"""Pure planners: a Snapshot and an intent give a Change, or a refusal."""
