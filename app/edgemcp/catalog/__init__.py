"""What a tool is: its declaration, its schema, its arguments and the size of its result."""
