"""The clean-up settings of a disk."""

from datetime import timedelta
from functools import partial
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.device import Api
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

_NAMESPACE = "http://www.axis.com/vapix/http_cgi/disks/properties1"


class DiskProperties(Api):
    """Its state is that of `Disks`."""

    profiles = Disks.profiles

    def routes(self) -> Routes:
        settings = ("cleanupmaxage", "cleanuppolicy")
        return {f"/axis-cgi/disks/properties/set{name}.cgi": partial(self._set, name) for name in settings}

    def _set(self, name: str, request: Request) -> web.Response:
        args, disks = request.args, self.device.api(Disks).state
        value = _max_age(args) if name == "cleanupmaxage" else _policy(args)
        if value is None or not args.keys() >= {"schemaversion", "diskid"}:
            return _error(20, "Invalid request")
        if args["schemaversion"] != "1":
            return _error(40, "Specified version is not supported")
        if args["diskid"] not in disks:
            return _error(50, "Invalid disk ID")
        disks[args["diskid"]][name] = value
        self._clean_up(args["diskid"])
        return _reply(element("Success", element("GeneralSuccess")))

    def _clean_up(self, disk: str) -> None:
        settings, recordings = self.device.api(Disks).state[disk], self.device.api(Recordings)
        if settings["cleanuppolicy"] != "fifo" or not settings["cleanupmaxage"]:
            return
        oldest = self.device.now() - timedelta(days=settings["cleanupmaxage"])
        recordings.state = [each for each in recordings.state if each.disk != disk or (each.stop or oldest) >= oldest]
        for each in recordings.state:
            if each.disk == disk:
                each.start = max(each.start, oldest)


def _max_age(args: dict[str, str]) -> int | None:
    days = args.get("maxage", "")
    return int(days) if days.isdecimal() and int(days) <= 7000 else None


def _policy(args: dict[str, str]) -> str | None:
    return args["cleanuppolicy"] if args.get("cleanuppolicy") in ("fifo", "none") else None


def _error(code: int, text: str) -> web.Response:
    error = element("GeneralError", element("ErrorCode", str(code)), element("ErrorDescription", text))
    return _reply(element("Error", error))


def _reply(content: Element) -> web.Response:
    return xml_reply(element("DiskPropertiesResponse", content, xmlns=_NAMESPACE, SchemaVersion="1.0"))
