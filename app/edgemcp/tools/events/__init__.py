"""The events that the camera can send."""
