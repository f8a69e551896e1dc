"""Pairing with an external camera, under the beta's names or the released ones. No camera is ever contacted."""

import re

from edgemcp.simulator.json_cgi import CgiError, Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.rest import NO_RESOURCE, Operations, RestApi
from edgemcp.simulator.rest_items import Item, Rule, checked

_MOST_PAIRINGS = 2
"""A real device takes one. Here one is paired from the start, and there must be room to try adding another."""
_CHANNELS = ["Camera 1", "Camera 2"]
_REQUIRED: dict[str, Rule] = {
    "address": ".{0,64}",
    "username": ".{0,64}",
    "password": ".{0,64}",
    "description": ".{0,128}",
    "streamingProtocol": "RTSP|SRTSP",
    "verifyCertificate": bool,
}


class CameraPairing(RestApi):
    profiles = EVERYTHING
    rest_id = "camera-pairing"

    def install(self) -> None:
        self.state = {"pairings": [], "count": 0}
        login = {"address": "192.0.2.30", "username": "viewer", "password": "simulated-password"}
        settings = {"description": "Entrance camera", "streamingProtocol": "SRTSP", "verifyCertificate": True}
        self._pair(self._named(login | settings))

    def tree(self) -> object:
        return self._named({"cameraPairings": list(map(_shown, self.state["pairings"]))})

    def operations(self) -> Operations:
        node = "camerapairings" if self._is_beta else "cameraPairings"
        return {
            f"POST {node}": self._add,
            f"PATCH {node}/*/*": self._set,
            f"DELETE {node}/*": lambda _, key: self.remove_item("pairings", key),
        }

    @property
    def _is_beta(self) -> bool:
        return self.base.endswith("beta")

    def _named(self, members: Item) -> Item:
        return {name.lower() if self._is_beta else name: value for name, value in members.items()}

    def _add(self, body: Params) -> Item:
        rules = self._named(_REQUIRED)
        data = checked(body.object("data"), rules, *rules)
        _check_address(data["address"])
        if len(self.state["pairings"]) >= _MOST_PAIRINGS:
            raise CgiError(104, "Maximum number of camera pairings reached.")
        return _shown(self._pair(data))

    def _pair(self, data: Item) -> Item:
        self.state["count"] += 1
        pairing = {"id": f"CameraPairing-1770000000-{self.state['count']:06}", **data}
        pairing |= self._named({"productModel": "M3086-V", "productName": "AXIS M3086-V Network Camera"})
        if self._is_beta:
            pairing["status"] = "Paired"
        else:
            pairing |= {"status": "PAIRED", "videoChannels": _CHANNELS, "selectedVideoChannel": _CHANNELS[0]}
        self.state["pairings"].append(pairing)
        return pairing

    def _set(self, body: Params, key: str, member: str) -> None:
        rules = self._named(_REQUIRED) | ({} if self._is_beta else {"selectedVideoChannel": "|".join(_CHANNELS)})
        if member not in rules:
            raise CgiError(NO_RESOURCE, f"Resource not found: {member}")
        value = checked(body, {"data": rules[member]})["data"]
        if member == "address":
            _check_address(value)
        self.item("pairings", key)[member] = value


def _check_address(address: str) -> None:
    if not re.fullmatch(r"[a-zA-Z\d.:-]+", address):
        raise CgiError(102, "The specified address is not valid.")


def _shown(pairing: Item) -> Item:
    return {name: value for name, value in pairing.items() if name != "password"}
