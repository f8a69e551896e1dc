"""MCP itself: the SDK server, its transports, resources and prompts."""
