"""What the analytics apps detect and count."""
