"""The tools that ask or change many cameras at once."""
