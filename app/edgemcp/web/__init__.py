"""The HTTP listeners, their gates and the CGIs."""
