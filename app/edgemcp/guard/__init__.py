"""The one way to a tool, and the checks along it."""
