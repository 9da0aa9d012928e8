"""The verbs about what agents load at start-up."""
