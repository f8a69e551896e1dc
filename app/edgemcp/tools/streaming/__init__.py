"""Stream addresses, profiles and compression."""
