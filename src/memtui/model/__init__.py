"""The types that the other layers share. They do no I/O."""
