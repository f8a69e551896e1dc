"""Disks, recordings and where they are uploaded."""
