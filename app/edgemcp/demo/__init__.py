"""The demo's made-up past and its site."""
