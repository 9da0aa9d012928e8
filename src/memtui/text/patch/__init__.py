"""Apply a diff to a file that may have been edited since."""
