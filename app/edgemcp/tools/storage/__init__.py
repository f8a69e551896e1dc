"""Recordings, on the camera's own storage and in the cloud."""
