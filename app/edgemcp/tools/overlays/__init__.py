"""Text and images drawn on the video."""
