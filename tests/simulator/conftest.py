import aiohttp
import pytest


@pytest.fixture
async def http(simulator, camera_url):
    """A plain HTTP client logged in to the simulator, so that these tests owe nothing to our own client."""
    login = aiohttp.DigestAuthMiddleware(simulator.login.user, simulator.login.password)
    async with aiohttp.ClientSession(camera_url, middlewares=[login]) as session:
        yield session


@pytest.fixture
def cgi(http):
    """Posts a JSON method and returns the whole reply."""

    async def post(path, method, params=None, version="1.0"):
        message = {"apiVersion": version, "method": method} | ({} if params is None else {"params": params})
        return await (await http.post(f"/axis-cgi/{path}", json=message)).json()

    return post
