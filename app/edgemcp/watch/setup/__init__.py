"""What is set up to be watched: definitions, their checks, and editing them."""
