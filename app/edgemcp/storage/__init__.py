"""Files in the data folder: databases, files that hold secrets, and locks."""
