"""Typed operations on a camera that more than one tool needs."""
