"""The ways in which VAPIX is spoken. Each has its own check for success."""
