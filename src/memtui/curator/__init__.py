"""What the app, the command line and the MCP server call: open, query and change a store."""
