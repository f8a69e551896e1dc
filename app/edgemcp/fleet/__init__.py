"""One endpoint for many cameras. The work stays on the cameras: the fleet only routes."""
