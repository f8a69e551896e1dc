"""People, queue and demographics counters: live counts and their history."""
