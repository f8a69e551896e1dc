"""Use cases, monitors, rules, alerts and reports. It knows nothing of MCP."""
