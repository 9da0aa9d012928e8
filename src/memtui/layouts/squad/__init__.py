"""Squad's `.squad/` and legacy `.ai-team/` folders, read and written in place."""
