"""Addresses, TLS and HTTP bodies."""
