"""The camera's parameter tree."""
