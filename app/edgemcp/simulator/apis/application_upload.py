"""applications/upload.cgi."""

import email
import io
import json
import tarfile
from typing import Any

from aiohttp import web

from edgemcp.simulator.apis.applications import Applications, Package
from edgemcp.simulator.apis.reverse_proxy import ReverseProxy
from edgemcp.simulator.device import Api
from edgemcp.simulator.wire import Request, Routes, text_reply


class ApplicationUpload(Api):
    def routes(self) -> Routes:
        return {"/axis-cgi/applications/upload.cgi": self._upload}

    def _upload(self, request: Request) -> web.Response:
        code = self._install(request)
        return text_reply(f"Error: {code}\n" if code else "OK\n")

    def _install(self, request: Request) -> int | None:
        try:
            manifest = _manifest_in(request)["acapPackageConf"]
            setup = manifest["setup"]
            name, versions = setup["appName"], setup["compatibleOsVersions"]
            package = Package(
                name, setup["friendlyName"], setup["vendor"], setup["version"], vendor_id=setup["vendorId"]
            )
        except (tarfile.TarError, EOFError):
            return 1
        except (KeyError, ValueError):
            return 29
        firmware = _numbers(self.device.profile.firmware)
        if not any(_numbers(each["min"]) <= firmware and firmware[:1] <= _numbers(each["max"]) for each in versions):
            return 5
        if setup.get("architecture", "all") not in ("all", self.device.parameters["Properties.System.Architecture"]):
            return 5
        applications = self.device.api(Applications)
        if applications.installed().get(name, package).vendor_id not in (None, package.vendor_id):
            return 27
        applications.add(package)
        self.device.api(ReverseProxy).state[name] = manifest.get("configuration", {}).get("reverseProxy", [])
        return None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _manifest_in(request: Request) -> Any:
    form = email.message_from_bytes(
        f"Content-Type: {request.raw.headers.get('Content-Type')}\r\n\r\n".encode() + request.body
    )
    files = [part for part in form.walk() if part.get_param("name", header="content-disposition") == "file"]
    content = files[0].get_payload(decode=True) if files else None
    with tarfile.open(fileobj=io.BytesIO(content if isinstance(content, bytes) else b""), mode="r:gz") as archive:
        return json.load(archive.extractfile("manifest.json") or io.BytesIO())
