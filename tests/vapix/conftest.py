import pytest
from aiohttp import web

from edgemcp.vapix.admission import Admission
from edgemcp.vapix.client import Camera
from edgemcp.vapix.connection import Target
from edgemcp.vapix.login import Credentials


@pytest.fixture
async def connect(simulator):
    cameras = []

    def connect(url, password=None, **more):
        target = Target(url, Credentials("root", password or simulator.login.password), **more)
        cameras.append(Camera(lambda: target).for_call(None, Admission()))
        return cameras[-1]

    yield connect
    for camera in cameras:
        await camera.close()


@pytest.fixture
def answering(aiohttp_raw_server, connect):
    """A camera that gives one answer to everything."""

    async def start(body, status=200, headers=None):
        async def handler(_request):
            return web.Response(body=body if isinstance(body, bytes) else body.encode(), status=status, headers=headers)

        return connect((await aiohttp_raw_server(handler)).make_url("").origin())

    return start
