"""Changing a camera, and reading the change back."""
