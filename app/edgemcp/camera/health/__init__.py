"""Checks of a camera, and the numbers that they rest on."""
