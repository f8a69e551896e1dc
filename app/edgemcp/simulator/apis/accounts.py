"""pwdgrp.cgi: the list of accounts, as the members of each group."""

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.wire import Request, Routes, text_reply

_GROUPS = ("admin", "operator", "viewer", "ptz")


class Accounts(Api):
    def install(self) -> None:
        self.state: dict[str, list[str]] = {"root": list(_GROUPS)}

    def routes(self) -> Routes:
        return {"/axis-cgi/pwdgrp.cgi": self._handle}

    def _handle(self, request: Request) -> web.Response:
        if request.args.get("action") != "get":
            return text_reply("Error: action operation type.\r\n", content_type="text/html")
        members = {group: [name for name, groups in self.state.items() if group in groups] for group in _GROUPS}
        lines = [f'{group}="{",".join(names)}"' for group, names in (members | {"digusers": list(self.state)}).items()]
        return text_reply("\r\n".join([*lines, ""]), content_type="text/html")
