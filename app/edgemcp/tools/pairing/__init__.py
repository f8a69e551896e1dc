"""Edge-to-edge pairing with sirens, lights and other cameras."""
