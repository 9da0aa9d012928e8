"""The verbs, one to a file, in a folder for each feature. `cli/verbs.py` says how they are found."""
