import json

from tests.support.server import LIST


class KeyedClients:
    def __init__(self, server, url):
        self.server, self.url = server, url

    async def key(self, name="test", **terms):
        return (await self.server.post("keys.cgi", {"name": name, "level": "full"} | terms))["key"]

    async def post(self, key, message=LIST, **headers):
        response = await self.server.http.post(self.url, json=message, headers={"X-EdgeMCP-Key": key} | headers)
        await response.read()
        return response

    async def tools(self, key):
        return {tool["name"] for tool in (await (await self.post(key)).json())["result"]["tools"]}

    async def call(self, key, tool, /, **arguments):
        """The result or the error."""
        message = LIST | {"method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        return json.loads((await (await self.post(key, message)).json())["result"]["content"][-1]["text"])

    async def code(self, key, tool, /, **arguments):
        return (await self.call(key, tool, **arguments)).get("code", "ok")
