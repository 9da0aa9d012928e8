"""Questions about proposals and the queue."""
