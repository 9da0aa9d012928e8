"""What people have retired, and how it is recognised. `returned.py` asks the question."""
