"""JSON-RPC 2.0, as the APIs on /vapix/ws/v1 speak it."""

from typing import Any

from edgemcp.simulator.json_cgi import CgiError, ErrorCodes
from edgemcp.simulator.sockets import Conversation
from edgemcp.simulator.wire import Request

RPC_CODES = ErrorCodes(version=-32600, bad_json=-32700, method=-32601, missing=-32602, invalid=-32602)


class RpcConversation(Conversation):
    def run(self, asked: dict[str, Any]) -> object:
        """The result of a request."""
        raise NotImplementedError

    def answer(self, message: Request) -> dict[str, Any]:
        asked = message.json if isinstance(message.json, dict) else {}
        reply = {"jsonrpc": "2.0", "id": asked.get("id")}
        if asked.get("jsonrpc") != "2.0":
            return reply | {"error": {"code": RPC_CODES.version, "message": "Invalid Request"}}
        try:
            return reply | {"result": self.run(asked)}
        except CgiError as error:
            return reply | {"error": {"code": error.code, "message": str(error)}}
