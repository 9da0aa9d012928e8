"""Work out the few things that are most worth doing in a store now."""
