import aiohttp
import pytest
from aiohttp import web
from yarl import URL

from edgemcp.errors import EdgeError
from edgemcp.net.mcp_client import McpClient, UnansweredError
from edgemcp.net.tls import Trust
from tests.support.process import free_port

LIMIT = 2**20


async def post(url):
    async with McpClient(url, "k", Trust(), timeout=aiohttp.ClientTimeout(60), max_reply_bytes=LIMIT) as client:
        return await client.post("{}")


@pytest.fixture
def answered_by(aiohttp_server):
    async def ask(handler):
        app = web.Application()
        app.router.add_post("/mcp", handler)
        return await post((await aiohttp_server(app)).make_url("/mcp"))

    return ask


@pytest.mark.parametrize("is_compressed", [False, True])
async def test_the_limit_counts_decompressed_bytes_exactly(answered_by, is_compressed):
    sizes = iter([LIMIT, LIMIT + 1])

    async def answer(_request):
        response = web.Response(body=b" " * next(sizes))
        if is_compressed:
            response.enable_compression(web.ContentCoding.gzip)
        return response

    assert len((await answered_by(answer)).body) == LIMIT
    with pytest.raises(UnansweredError, match="sent over 1 MB"):
        await answered_by(answer)


async def test_a_dropped_message_is_in_doubt_and_is_not_sent_again(answered_by):
    keys = []

    async def drop(request):
        keys.append(request.headers["X-EdgeMCP-Key"])
        request.transport.close()
        return web.Response()

    with pytest.raises(UnansweredError, match="did not answer"):
        await answered_by(drop)
    assert keys == ["k"]


async def test_a_refused_connection_leaves_no_doubt():
    with pytest.raises(EdgeError, match="Cannot connect"):
        await post(URL(f"http://127.0.0.1:{free_port()}/mcp"))
