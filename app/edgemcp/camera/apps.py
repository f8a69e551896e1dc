"""The installed applications."""

from typing import Any

from edgemcp.vapix.client import Camera
from edgemcp.vapix.shapes import records
from edgemcp.vapix.xml_api import XmlApi, child_texts

OWN_PACKAGE = "edgemcp"
_LIST = XmlApi("/axis-cgi/applications/list.cgi", "POST")


async def read_apps(camera: Camera) -> list[dict[str, Any]]:
    apps: list[dict[str, Any]] = []
    for node in (await _LIST.read(camera, {}, expect="reply[@result='ok']")).findall("application"):
        app: dict[str, Any] = dict(node.attrib)
        if resources := node.findall("Resources/Resource"):
            app["Resources"] = [resource.attrib for resource in resources]
        if versions := node.findall("CompatibleOsVersions/VersionRange"):
            app["CompatibleOsVersions"] = [child_texts(version) for version in versions]
        apps.append(app)
    return records(apps, "Name")
