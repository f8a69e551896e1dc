"""Network settings, time servers and discovery."""
