"""The camera's address as the user can open it."""

from yarl import URL

from edgemcp.access import Caller
from edgemcp.errors import Code, EdgeError
from edgemcp.net.address import parse_url
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.param_cgi import list_parameters, read_group
from edgemcp.vapix.shapes import misshapen, number

RTSP_PORT = 554


def public_host(camera: Camera, caller: Caller, host: str | None) -> str:
    """On the camera our own address for it is a loopback one, so the client's is used."""
    url = parse_url(host) if host else caller.reached_at if camera.is_local else camera.url
    if url is None or not url.host:
        raise EdgeError(Code.INVALID_ARGUMENT, "The address by which you reach the camera is unknown; give it as host.")
    return url.host


async def public_origin(camera: Camera, caller: Caller, host: str | None) -> URL:
    """The scheme, host and port of the camera's web server."""
    if host and ("://" in host or parse_url(host).explicit_port):
        return parse_url(host).origin()
    name = public_host(camera, caller, host)
    if not camera.is_local:
        return camera.url.with_host(name)
    values = (await list_parameters(camera, "HTTPS.Enabled", "HTTPS.Port", "System.BoaPort")).values
    ports = {
        "http": _port(values.get("System.BoaPort", "80"), "System.BoaPort"),
        "https": _port(values.get("HTTPS.Port", "443"), "HTTPS.Port"),
    }
    reached = caller.reached_at
    # Through the camera's proxy the client's port is the web server's, also where a router forwards it.
    port = reached.explicit_port if reached and not reached.scheme and not host else None
    scheme = "https" if values.get("HTTPS.Enabled") == "yes" and port != ports["http"] else "http"
    return URL.build(scheme=scheme, host=name, port=port or ports[scheme])


async def read_rtsp_port(camera: Camera) -> int:
    values = await read_group(camera, "Network.RTSP")
    if values.get("Enabled") == "no":
        raise EdgeError(Code.NOT_CONFIGURED, "RTSP is switched off on the camera (Network.RTSP.Enabled).")
    return _port(values.get("Port"), "Network.RTSP.Port")


def _port(text: str | None, what: str) -> int:
    if not isinstance(port := number(text, what), int) or not 0 < port < 2**16:
        raise misshapen(f"{what} is {port}, not a port")
    return port


def rtsp_origin(host: str, port: int) -> URL:
    return URL.build(scheme="rtsp", host=host, port=None if port == RTSP_PORT else port)
