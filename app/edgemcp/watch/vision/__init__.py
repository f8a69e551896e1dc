"""The optional vision model."""
