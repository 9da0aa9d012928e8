"""What is wrong with a store: one module to a family of rules."""
