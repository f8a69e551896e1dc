"""Snapshots, image settings, optics and view areas."""
