"""Addresses, TLS, HTTP bodies and the MCP client."""
