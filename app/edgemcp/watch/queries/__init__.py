"""Questions about stored alerts and observations."""
