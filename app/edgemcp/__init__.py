"""EdgeMCP: a Model Context Protocol server for Axis cameras."""

from importlib.metadata import version

__version__ = version("edgemcp")
