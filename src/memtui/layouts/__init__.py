"""Each tool's convention for memory on disk, behind one protocol."""
