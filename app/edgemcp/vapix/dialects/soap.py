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
_CONTENT_TYPE = "application/soap+xml; charset=utf-8"
_SOAP = "{http://www.w3.org/2003/05/soap-envelope}"
_FAULTS = {
    "ActionNotSupported|not implemented": Code.NOT_SUPPORTED,
    "NotAuthorized": Code.PERMISSION_DENIED,
}
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

SoapArguments = Iterable["tuple[str, str | SoapArguments] | Element"]
"""Each is a name with its text or its children, or an element for what needs attributes or another namespace."""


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
    arguments: SoapArguments = (),
    headers: Iterable[Element] = (),
    *,
    write: bool = False,
) -> SoapAnswer:
    """Calls an operation that reads or writes. Success is the element `<operation>Response`."""
    envelope = Element(f"{_SOAP}Envelope")
    if headers := list(headers):
        SubElement(envelope, f"{_SOAP}Header").extend(headers)
    _append(SubElement(envelope, f"{_SOAP}Body"), namespace, [(operation, arguments)])
    text = tostring(envelope, encoding="unicode")
    if found := _NOT_XML.search(text):
        raise EdgeError(Code.INVALID_ARGUMENT, f"XML cannot carry the character {found[0]!a}.", "Leave it out.")
    reply = await camera.send(Request(_PATH, "POST", body=text.encode(), content_type=_CONTENT_TYPE, write=write))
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


def _append(parent: Element, namespace: str, arguments: SoapArguments) -> None:
    for argument in arguments:
        if isinstance(argument, Element):
            parent.append(argument)
            continue
        name, content = argument
        child = SubElement(parent, f"{{{namespace}}}{name}")
        if isinstance(content, str):
            child.text = content
        else:
            _append(child, namespace, content)


def _refusal(reply: Reply, fault: Element) -> EdgeError:
    codes = " ".join((value.text or "").strip() for value in fault.iterfind("Code//Value"))
    details = [node.tag for node in fault.iterfind("Detail/*") if node.tag.endswith("Fault")]
    text = fault.findtext("Reason/Text", "").strip() or " ".join(details)
    known = (code for pattern, code in _FAULTS.items() if re.search(pattern, f"{codes} {text}"))
    return reply.refused(next(known, Code.CAMERA_ERROR), codes, text)
