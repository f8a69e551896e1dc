"""The CGIs that answer in XML. Elements go by their local names, since firmwares differ in namespaces."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from edgemcp.errors import Code
from edgemcp.vapix.client import Camera
from edgemcp.vapix.exchange import MAX_NESTING, Arguments, Reply, Request, meaning_of


def parse_xml(reply: Reply) -> Element | None:
    """The reply's root with namespaces dropped, or None if it is not XML that can be trusted."""
    try:
        root: Element = fromstring(reply.text.lstrip())
    except (ParseError, ValueError):
        return None
    level = [root]
    for _ in range(MAX_NESTING):
        for node in level:
            node.tag = node.tag.rpartition("}")[2]
        if not (level := [child for node in level for child in node]):
            return root
    return None


def child_texts(node: Element) -> dict[str, str]:
    """The text of each child that has no children of its own."""
    return {child.tag: (child.text or "").strip() for child in node if len(child) == 0}


def _failure_in(root: Element) -> tuple[str | None, str] | None:
    for node in root.iter():
        if node.find("ErrorCode") is not None:
            texts = child_texts(node)
            return texts.get("ErrorCode"), texts.get("ErrorDescription") or texts.get("Description", "")
        if node.get("result", "").lower() == "error":
            detail = next(node.iter("error"), node)
            return detail.get("type"), detail.get("message") or detail.get("errormsg", "")
    return None


@dataclass(frozen=True)
class XmlApi:
    path: str
    method: str = "GET"
    errors: Mapping[int, Code] = field(default_factory=dict)
    """What the camera's codes mean. Any other is a CAMERA_ERROR."""

    async def read(self, camera: Camera, query: Arguments, *, expect: str) -> Element:
        """The element that marks success: `expect` is its name, or an ElementTree path that may start at any depth."""
        return await self._call(camera, Request(self.path, self.method, query), expect)

    async def write(self, camera: Camera, query: Arguments, *, expect: str) -> Element:
        return await self._call(camera, Request(self.path, self.method, query, write=True), expect)

    def require_no_failure(self, reply: Reply) -> Element | None:
        """Raises the failure that a reply reports. Returns its root, or None if it is not XML."""
        root = parse_xml(reply)
        if root is not None and (failure := _failure_in(root)):
            raise reply.refused(meaning_of(failure[0], self.errors), *failure)
        reply.require_success_status()
        return root

    async def _call(self, camera: Camera, request: Request, expect: str) -> Element:
        reply = await camera.send(request)
        root = self.require_no_failure(reply)
        document = Element("document")
        document.extend([] if root is None else [root])
        if (found := document.find(f".//{expect}")) is None:
            raise reply.unrecognised(f"XML with {expect}")
        return found
