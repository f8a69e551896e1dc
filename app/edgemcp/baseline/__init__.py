"""A camera's set-up as a document: its sections, their differences, and putting them back."""
