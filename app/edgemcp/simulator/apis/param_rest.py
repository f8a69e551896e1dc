"""The parameter tree as a REST API: read at any node, exported, and written by import alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from aiohttp import web

from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.parameters import is_within
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.rest import Operations, RestApi


def _is_instance(group: str, segment: str) -> bool:
    return bool(re.fullmatch(rf"{re.escape(group[:1].upper())}[0-9]+", segment))


class ParamRest(RestApi):
    rest_id = "param"
    major = 2
    beta_in = MODERN
    item_keys = ("groupId",)

    def tree(self) -> object:
        return self._nest(self.device.parameters.values)

    def operations(self) -> Operations:
        return {"GET $export": self._export, "PATCH $import": self._import}

    def _export(self, _: Params) -> object:
        return self._nest(name for name, kind in self.device.parameters.definitions.items() if kind.writable)

    def _nest(self, names: Iterable[str]) -> object:
        parameters = self.device.parameters
        root: dict[str, Any] = {}
        for name in (name for name in names if not parameters.definitions[name].password):
            node, (*path, member) = root, name.split(".")
            while path:
                group = path.pop(0)
                if path and _is_instance(group, path[0]):
                    items, key = node.setdefault(f"{group}Collection", []), path.pop(0)
                    if all(item["groupId"] != key for item in items):
                        items.append({"groupId": key})
                    node = next(item for item in items if item["groupId"] == key)
                else:
                    node = node.setdefault(group, {})
            node[member] = parameters[name]
        return root

    def _import(self, body: Params) -> web.Response:
        """Whatever fails, the status is success."""
        notes: dict[str, list[str]] = {}
        try:
            pairs = list(_pairs(body.get("data", dict), ""))
        except TypeError as error:
            pairs, notes = [], {"warnings": [f"Failed to import param.v2: {error}"]}
        parameters = self.device.parameters
        for name, value in pairs:
            self._create_group_of(name)
            definition = parameters.definitions.get(name)
            if definition is None or not definition.writable:
                notes.setdefault("information", []).append(f"Field '{name}' has been removed from the request")
            elif definition.accepts(value):
                parameters.update(name, value)
            else:
                notes.setdefault("warnings", []).append(f"Failed to set property: root.{name}")
        return web.json_response({"status": "success", **notes})

    def _create_group_of(self, name: str) -> None:
        parameters, segments = self.device.parameters, name.split(".")
        for template in parameters.templates.values():
            group = segments[: template.parent.count(".") + 2]
            fits = is_within(name, f"{template.parent}.{template.letter}*.*") and _is_instance(*group[-2:])
            if fits and not parameters.names(".".join(group)):
                members = {member: replace(kind, dynamic=True) for member, kind in template.members.items()}
                parameters.define(".".join(group), members)


def _pairs(group: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, member in group.items():
        if "." in key or _is_instance(prefix.rstrip(".").rpartition(".")[2], key):
            yield f"{prefix}[{key}]", ""  # param.cgi's spelling is an unknown member here.
        elif isinstance(member, str):
            yield prefix + key, member
        elif isinstance(member, dict):
            yield from _pairs(member, f"{prefix}{key}.")
        elif isinstance(member, list) and key.endswith("Collection"):
            for item in member:
                if not isinstance(item, dict) or not isinstance(item.get("groupId"), str):
                    raise TypeError(f"an item of {key} has no groupId")
                members = {name: value for name, value in item.items() if name != "groupId"}
                yield from _pairs(members, f"{prefix}{key.removesuffix('Collection')}.{item['groupId']}.")
        else:
            raise TypeError(f"{prefix}{key} is not a string")
