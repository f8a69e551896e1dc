"""The camera's events: what it can send, and listening to them."""
