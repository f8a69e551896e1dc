"""The CamStreamer apps: live streams to video platforms, switching between sources, and graphics."""
