"""Carrying the watches out."""
