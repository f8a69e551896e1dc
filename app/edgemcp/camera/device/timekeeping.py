"""How the camera keeps its clock right."""

from pydantic import Field

from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.json_api import NETWORK_ERRORS, JsonApi
from edgemcp.vapix.shapes import Shape

NTP = JsonApi("/axis-cgi/ntp.cgi", errors=NETWORK_ERRORS)


class NtpClient(Shape):
    enabled: bool
    synced: bool | None = None
    uses_nts: bool = Field(default=False, alias="NTSEnabled")
    servers_source: str | None = None
    static_servers: list[str] = Field(default=[])
    advertised_servers: list[str] = Field(default=[])
    nts_servers: list[str] = Field(default=[], alias="staticNTSKEServers")

    @property
    def servers(self) -> list[str]:
        """Those in use."""
        advertised = self.advertised_servers if self.servers_source == "DHCP" else []
        names = self.nts_servers if self.uses_nts else advertised or self.static_servers
        return [name for name in names if name.strip()]


async def read_ntp(camera: Camera) -> NtpClient:
    return NtpClient.of((await NTP.read(camera, "getNTPInfo", expect="client"))["client"])
