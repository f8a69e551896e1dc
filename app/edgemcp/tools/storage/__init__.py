"""Recordings on the camera's own storage."""
