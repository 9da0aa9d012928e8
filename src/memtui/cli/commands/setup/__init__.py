"""The verbs that set up a store, an agent's tool, or a person's own preferences."""
