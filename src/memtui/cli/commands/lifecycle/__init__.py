"""The verbs that add, move, change and retire memories."""
