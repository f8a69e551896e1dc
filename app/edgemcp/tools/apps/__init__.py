"""Installed applications."""
