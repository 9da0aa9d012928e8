"""What has changed since a person last looked, or in a period."""
