"""The Health tab, where findings are fixed or dismissed."""
