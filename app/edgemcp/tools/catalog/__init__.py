"""Finding and running the other tools, for clients that cannot load them all."""
