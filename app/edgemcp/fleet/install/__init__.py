"""Installing the app on the cameras of an inventory."""
