"""Pan, tilt and zoom."""

from edgemcp.tools import Needs

PTZ = Needs(property="PTZ.PTZ")
