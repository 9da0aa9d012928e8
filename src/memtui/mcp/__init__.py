"""The MCP server: a front for agents, over the same actions as the app."""
