"""Microphones and speakers: settings, stream addresses, sound analytics, the mixer and audio clips."""
