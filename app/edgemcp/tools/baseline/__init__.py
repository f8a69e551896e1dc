"""Baselines: a camera's set-up as a document, what has changed since, and putting it back."""
