"""A saved model over HTTP or MCP."""
