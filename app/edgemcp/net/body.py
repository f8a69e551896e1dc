"""Reads the body of an HTTP reply, up to a limit."""

import aiohttp


async def read_capped(response: aiohttp.ClientResponse, limit: int) -> bytes | None:
    """Returns the whole body, or None as soon as it exceeds `limit` bytes. The limit counts decompressed bytes."""
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > limit:
            return None
    return bytes(body)
