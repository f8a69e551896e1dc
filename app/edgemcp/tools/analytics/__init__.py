"""Axis's analytics apps: objects, motion, guards and license plates."""
