"""The one door for the fronts: open a store, ask it questions, plan a change and apply it."""
