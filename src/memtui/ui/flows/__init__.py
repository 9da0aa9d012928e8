"""What happens after a key: ask, preview, apply and report."""
