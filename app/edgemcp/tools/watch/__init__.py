"""Watches that the camera carries out by itself: use cases, monitors, plans, alerts and reports."""
