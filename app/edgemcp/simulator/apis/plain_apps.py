"""Installed applications that serve no API here."""

from edgemcp.simulator.app import App, Package
from edgemcp.simulator.profiles import EVERYTHING, MODERN


class EdgeMcp(App):
    profiles = MODERN
    package = Package("edgemcp", "EdgeMCP", "EdgeMCP")


class SampleCounter(App):
    profiles = EVERYTHING
    package = Package("samplecounter", "Sample Counter", "Example Vendor", "2.3.1", "Valid", status="Stopped")


class DoorChime(App):
    profiles = EVERYTHING
    package = Package("doorchime", "Door Chime", "Example Vendor", "1.4.0")
