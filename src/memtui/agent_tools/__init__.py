"""The tools that an agent is given. `mcp/` serves them, and the budget counts their definitions."""
