"""The verbs that list and show what a store holds."""
