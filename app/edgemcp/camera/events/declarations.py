"""The events that a camera can send."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from edgemcp.common.json import without_none
from edgemcp.vapix.client import Camera
from edgemcp.vapix.dialects.soap import SoapAnswer, call_soap, local_name
from edgemcp.vapix.shapes import misshapen

_FLAGS = {"isApplicationData": "application_data", "isDeprecated": "deprecated"}


async def read_declarations(camera: Camera) -> list[dict[str, Any]]:
    answer = await call_soap(camera, "http://www.axis.com/vapix/ws/event1", "GetEventInstances")
    if (topics := answer.element.find("{*}TopicSet")) is None:
        raise misshapen("the event declarations have no TopicSet")
    return sorted(_below(answer, topics, (), {}), key=lambda declaration: declaration["topic"])


def _attributes(node: Element) -> dict[str, str]:
    """Devices and the documentation differ in which of them have a prefix."""
    return {local_name(name): value for name, value in node.attrib.items()}


def _below(
    answer: SoapAnswer, parent: Element, path: tuple[str, ...], inherited: dict[str, bool]
) -> Iterator[dict[str, Any]]:
    for node in parent:
        if local_name(node.tag) == "MessageInstance":
            continue
        attributes, here = _attributes(node), (*path, answer.name_as_written(node))
        flags = inherited | {flag: True for name, flag in _FLAGS.items() if attributes.get(name) == "true"}
        if attributes.get("topic") == "true":
            yield without_none(topic="/".join(here), name=attributes.get("NiceName")) | _message(node) | flags
        yield from _below(answer, node, here, flags)


def _message(topic: Element) -> dict[str, Any]:
    if (message := topic.find("{*}MessageInstance")) is None:
        return {}
    described: dict[str, Any] = {"stateful": _attributes(message).get("isProperty") == "true"}
    for part in ("Source", "Key", "Data"):
        if items := message.findall(f"{{*}}{part}Instance/*"):
            described[part.lower()] = [_item(item) for item in items]
    return described


def _item(item: Element) -> dict[str, Any]:
    attributes = _attributes(item)
    values = {(value.text or "").strip(): _attributes(value).get("NiceName") for value in item.iterfind("{*}Value")}
    return without_none(
        name=attributes.get("Name"),
        type=attributes.get("Type"),
        is_state=attributes.get("isPropertyState") == "true" or None,
        values=list(values) or None,
        value_names={value: name for value, name in values.items() if name} or None,
    )
