"""Getting messages from the outbox to their channels."""
