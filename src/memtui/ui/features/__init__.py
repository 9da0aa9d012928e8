"""The app's views and actions, by feature. An action's row, check and function are in one file."""
