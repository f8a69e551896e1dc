"""The CGIs of the admin application."""
