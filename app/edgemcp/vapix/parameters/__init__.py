"""The camera's parameters: reading, writing, definitions, and those that nobody may write."""
