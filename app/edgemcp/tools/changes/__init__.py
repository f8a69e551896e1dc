"""What was changed through EdgeMCP, and setting it back."""
