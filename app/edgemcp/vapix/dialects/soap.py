"""The SOAP 1.2 services. Elements keep their namespaces, which topics and subscriptions depend on."""

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from defusedxml.ElementTree import iterparse

from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.xml_api import parse_xml
from edgemcp.vapix.exchange import Reply, Request

_PATH = "/vapix/services"
_SOAP = "{http://www.w3.org/2003/05/soap-envelope}"
_FAULTS = {
    "ActionNotSupported|not implemented": Code.NOT_SUPPORTED,
    "NotAuthorized": Code.PERMISSION_DENIED,
}


@dataclass(frozen=True)
class SoapAnswer:
    element: Element
    prefixes: dict[str, str]
    """By namespace, as the camera declared them."""

    def name_as_written(self, node: Element) -> str:
        namespace, _, name = node.tag.removeprefix("{").rpartition("}")
        return f"{self.prefixes[namespace]}:{name}" if namespace in self.prefixes else name


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def text_element(tag: str, text: str) -> Element:
    node = Element(tag)
    node.text = text
    return node


async def call_soap(
    camera: Camera,
    namespace: str,
    operation: str,
    arguments: Iterable[tuple[str, str]] = (),
    headers: Iterable[Element] = (),
) -> SoapAnswer:
    """Calls an operation that changes no setting. Success is the element `<operation>Response`."""
    envelope = Element(f"{_SOAP}Envelope")
    if headers := list(headers):
        SubElement(envelope, f"{_SOAP}Header").extend(headers)
    call = SubElement(SubElement(envelope, f"{_SOAP}Body"), f"{{{namespace}}}{operation}")
    call.extend([text_element(f"{{{namespace}}}{name}", value) for name, value in arguments])
    body = tostring(envelope, encoding="utf-8")
    reply = await camera.send(Request(_PATH, "POST", body=body, content_type="application/soap+xml; charset=utf-8"))
    plain = parse_xml(reply)
    if plain is not None and (fault := plain.find("Body/Fault")) is not None:
        raise _refusal(reply, fault)
    reply.require_success_status()
    if plain is None or plain.find(f"Body/{operation}Response") is None:
        raise reply.unrecognised(f"SOAP with {operation}Response")
    parsed = list(iterparse(io.StringIO(reply.text.lstrip()), events=("start-ns", "end")))
    declared = (value for kind, value in parsed if kind == "start-ns")
    _, root = parsed[-1]
    return SoapAnswer(root.find(f"{{*}}Body/{{*}}{operation}Response"), {uri: name for name, uri in declared if name})


def _refusal(reply: Reply, fault: Element) -> EdgeError:
    codes = " ".join((value.text or "").strip() for value in fault.iterfind("Code//Value"))
    details = [node.tag for node in fault.iterfind("Detail/*") if node.tag.endswith("Fault")]
    text = fault.findtext("Reason/Text", "").strip() or " ".join(details)
    known = (code for pattern, code in _FAULTS.items() if re.search(pattern, f"{codes} {text}"))
    return reply.refused(next(known, Code.CAMERA_ERROR), codes, text)
