"""What the camera saw, kept in SQLite, with a record of when nobody was listening. It knows nothing of MCP."""
