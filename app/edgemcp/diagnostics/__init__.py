"""The self-test, and captures with their scrubbing."""
