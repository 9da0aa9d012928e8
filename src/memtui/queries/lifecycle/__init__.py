"""Questions about a memory's life: adding, moving, replacing and archiving it."""
