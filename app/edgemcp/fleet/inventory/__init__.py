"""The files that describe a fleet: the inventory and its secrets."""
