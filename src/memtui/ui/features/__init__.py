"""The app's views and actions, by feature. Each feature's `actions.py` has its rows of the action table."""
