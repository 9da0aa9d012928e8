"""The command line: a verb for everything that the app can do."""
