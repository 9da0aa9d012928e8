"""List what people have retired, and recognise it when it comes back. `returned.py` is the entry point."""
