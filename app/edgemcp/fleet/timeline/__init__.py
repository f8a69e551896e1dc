"""What happened across the site: each camera's incidents, and their pictures."""
