"""The device itself: identity, clock, apps, logs and certificates."""
