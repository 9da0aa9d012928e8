"""A sample store. Its team, its project and its events are made up."""
