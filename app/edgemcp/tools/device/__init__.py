"""What the device is, how it is doing, its clock and its firmware."""
