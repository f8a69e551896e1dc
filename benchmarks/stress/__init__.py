"""Faults against a real `edgemcp serve` process in front of the simulator, on loopback. Linux only."""
