"""Builds, checks and deploys the camera package. Run the modules from the root of the checkout."""
