import json

import pytest
from aiohttp import web

from tests.support.certificates import certificate_in
from tests.support.process import PROGRAM, free_port, run
from tests.support.server import LIST


async def relayed(*arguments, **variables):
    status, output, errors = await run(
        PROGRAM, "stdio", *arguments, stdin=json.dumps(LIST).encode() + b"\n", **variables
    )
    assert (status, errors) == (0, "")
    return json.loads(output)


async def test_a_wrong_key_is_explained(server):
    await server.change(directPortEnabled=True, directPort=(port := free_port()))
    answer = await relayed("--url", f"127.0.0.1:{port}/mcp", EDGEMCP_KEY="wrong")
    assert answer["id"] == 1 and "HTTP 401. Check EDGEMCP_KEY" in answer["error"]["message"]


@pytest.mark.parametrize("pinned", [True, False])
async def test_the_key_goes_only_to_the_pinned_certificate(aiohttp_server, tmp_path, pinned):
    certificate, keys, app = certificate_in(tmp_path), [], web.Application()

    async def answer(request):
        keys.append(request.headers["X-EdgeMCP-Key"])
        return web.json_response({"jsonrpc": "2.0", "id": 1, "result": {"tools": []}})

    app.router.add_post("/agent", answer)
    far_end = await aiohttp_server(app, ssl=certificate.context)
    fingerprint = certificate.fingerprint if pinned else "ab" * 32
    reply = await relayed("--url", far_end.make_url("/agent"), "--fingerprint", fingerprint, EDGEMCP_KEY="k")
    assert (keys, "result" in reply) == ((["k"], True) if pinned else ([], False))
