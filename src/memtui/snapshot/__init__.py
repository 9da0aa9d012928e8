"""Read a store through its layouts, and derive what follows from it."""
