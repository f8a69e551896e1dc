import pytest

from tests.support.keyed import KeyedClients
from tests.support.process import free_port


@pytest.fixture
async def keyed(server):
    """The direct port, open, on a camera at the Full level."""
    await server.change(accessLevel="full", directPortEnabled=True, directPort=(port := free_port()))
    return KeyedClients(server, server.url.with_port(port) / "mcp")
