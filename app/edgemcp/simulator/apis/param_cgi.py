"""param.cgi: list, update, add, remove and listdefinitions over the device's parameter tree."""

import re
from xml.etree.ElementTree import Element, tostring

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.parameters import Parameter, Template, constant, is_within
from edgemcp.simulator.wire import Request, Routes, element, text_reply

_NAMESPACE = "http://www.axis.com/ParameterDefinitionsSchema"
_DECLARATION = b'<?xml version="1.0" encoding="iso-8859-1" ?>\n'


class ParamCgi(Api):
    discovery = {"param-cgi": "1.0"}
    atomic_updates = False
    """Whether one refused pair also stops the valid pairs of its request. No source says which a camera does."""

    def install(self) -> None:
        self._tree = self.device.parameters
        self._tree.define("Properties.API.HTTP", {"Version": constant(3)})

    def routes(self) -> Routes:
        return {"/axis-cgi/param.cgi": self._handle}

    def _handle(self, request: Request) -> web.Response:
        args = {name: value for name, value in request.args.items() if name != "usergroup"}
        if "action" not in args:
            return text_reply("action must be specified")
        action = {
            "list": self._list,
            "listdefinitions": self._list_definitions,
            "update": self._update,
            "add": self._add,
            "remove": self._remove,
        }.get(args.pop("action"))
        return action(args) if action else text_reply("# Error: Unknown action\n")

    def _list(self, args: dict[str, str]) -> web.Response:
        lines = []
        for group in _groups(args):
            if (name := group.removeprefix("root.")) in self._tree:
                lines.append(f"{group}={self._shown(name)}\n")
            else:
                lines += [f"root.{name}={self._shown(name)}\n" for name in self._within(group)] or [_no_group(group)]
        return text_reply("".join(lines))

    def _list_definitions(self, args: dict[str, str]) -> web.Response:
        if args.get("listformat") != "xmlschema":
            return text_reply("# Error: listformat must be xmlschema\n")
        found = {group: self._within(group) for group in _groups(args)}
        if errors := [_no_group(group) for group, names in found.items() if not names]:
            return text_reply("".join(errors))
        root = element("group", name="root")
        for name in dict.fromkeys(name for names in found.values() for name in names):
            *path, member = name.split(".")
            _descend(root, path).append(_definition(member, self._shown(name), self._tree.definitions[name]))
        profile = self.device.profile
        about = element("model", f"AXIS {profile.model}"), element("firmwareVersion", profile.firmware)
        document = element("parameterDefinitions", *about, root, xmlns=_NAMESPACE, version="1.0")
        body = _DECLARATION + tostring(document, encoding="iso-8859-1", xml_declaration=False)
        return web.Response(body=body, content_type="text/xml")

    def _update(self, args: dict[str, str]) -> web.Response:
        pairs = {name.removeprefix("root."): value for name, value in args.items()}
        if any(name in self._tree and not self._tree.definitions[name].writable for name in pairs):
            return web.Response(status=401)
        return text_reply("\n".join(self._write(pairs)) or "OK")

    def _add(self, args: dict[str, str]) -> web.Response:
        template = self._tree.templates.get(args.pop("template", ""))
        parent, forced = args.pop("group", "").removeprefix("root."), args.pop("force", "no") == "yes"
        if template is None or not self._can_hold(parent, template):
            return text_reply("# Request failed: Couldn't create group\n")
        entries = {name.removeprefix(f"{parent}.").split(".")[0] for name in self._tree.names(f"{parent}.*.*")}
        if len(entries) >= template.limit and not forced:
            return text_reply("# Request failed: The group limit is reached\n")
        entry = self._tree.add(parent, template)
        unnumbered, numbered = f"{parent}.{template.letter}.", f"{parent}.{entry}."
        pairs = {name.removeprefix("root.").replace(unnumbered, numbered, 1): value for name, value in args.items()}
        return text_reply("\n".join([*self._write(pairs, within=numbered), f"{entry} OK"]))

    def _remove(self, args: dict[str, str]) -> web.Response:
        groups = [group.removeprefix("root.") for group in args.get("group", "").split(",")]
        for group in groups:
            dynamic = [self._tree.definitions[name].dynamic for name in self._tree.names(group)]
            if not (re.fullmatch(r"[^*]+\.[A-Z][0-9]+", group) and dynamic and all(dynamic)):
                return text_reply(f"# Request failed: Couldn't remove group 'root.{group}'\n")
        for group in groups:
            self._tree.remove(group)
        return text_reply("OK")

    def _write(self, pairs: dict[str, str], within: str = "") -> list[str]:
        """Apply the pairs, and return an error line for each that is refused."""
        refused = {name: value for name, value in pairs.items() if not self._accepts(name, value, within)}
        if not (refused and self.atomic_updates):
            for name, value in pairs.items():
                if name not in refused:
                    self._tree.update(name, value)
        return [f"# Error: Error setting 'root.{name}' to '{value}'!" for name, value in refused.items()]

    def _accepts(self, name: str, value: str, within: str) -> bool:
        parameter = self._tree.definitions.get(name)
        return parameter is not None and name.startswith(within) and parameter.writable and parameter.accepts(value)

    def _can_hold(self, parent: str, template: Template) -> bool:
        if "*" in parent or parent.count(".") != template.parent.count(".") or not is_within(parent, template.parent):
            return False
        # A group within a dynamic group, such as a tour's stop, needs that group to exist.
        depth = template.parent.rpartition("*")[0].count(".") + 1
        return "*" not in template.parent or bool(self._tree.names(".".join(parent.split(".")[:depth])))

    def _within(self, group: str) -> list[str]:
        return sorted(self._tree.names("*" if group == "root" else group.removeprefix("root.")), key=_listing_order)

    def _shown(self, name: str) -> str:
        value = self._tree[name]
        return "******" if value and self._tree.definitions[name].password else value


def _groups(args: dict[str, str]) -> list[str]:
    return (args.get("group") or "root").split(",")


def _no_group(group: str) -> str:
    return f"# Error: Error -1 getting param in group '{group}'\n"


def _listing_order(name: str) -> tuple[list[str], str]:
    """Alphabetical, with a group's own parameters before its subgroups."""
    *path, member = name.lower().split(".")
    return path, member


def _descend(group: Element, path: list[str]) -> Element:
    for segment in path:
        child = next((child for child in group.iterfind("group") if child.get("name") == segment), None)
        if child is None:
            group.append(child := element("group", name=segment))
        group = child
    return group


def _definition(name: str, value: str, parameter: Parameter) -> Element:
    if parameter.between:
        low, high = parameter.between
        kind = element("int", min=low, max=high, maxlen=max(len(str(low)), len(str(high))))
    elif parameter.choices:
        kind = element("enum", *(element("entry", value=entry) for entry in parameter.choices))
    elif parameter.boolean:
        kind = element("bool", true=parameter.boolean[0], false=parameter.boolean[1])
    else:
        kind = element("password" if parameter.password else "string")
    flags = {flag: "true" for flag, on in (("writeonly", parameter.password), ("dynamic", parameter.dynamic)) if on}
    typed = element("type", kind, **flags)
    return element("parameter", typed, name=name, value=value, securityLevel=parameter.security, niceName=name)
