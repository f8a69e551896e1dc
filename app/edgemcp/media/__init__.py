"""Pictures, and the work on them."""
