"""Builds HTML as a tree, so that text from a camera can only ever be text."""

from collections.abc import Iterable, Sequence
from typing import Any
from xml.etree.ElementTree import Element

Content = Element | str | None


def element(tag: str, *children: Content, css: str | None = None, **attributes: str) -> Element:
    parent = Element(tag, attributes | ({"class": css} if css else {}))
    for child in children:
        if isinstance(child, Element):
            parent.append(child)
        elif child and len(parent):
            parent[-1].tail = (parent[-1].tail or "") + child
        elif child:
            parent.text = (parent.text or "") + child
    return parent


def table(headings: Sequence[str], rows: Iterable[Sequence[Content]]) -> Element:
    head = element("thead", element("tr", *(element("th", heading) for heading in headings)))
    body = (element("tr", *(element("td", cell) for cell in row)) for row in rows)
    return element("table", head, element("tbody", *body))


def shown(value: Any) -> Element | str:
    """Returns any JSON value for reading: an object as names beside values, and a list of short values on one line."""
    match value:
        case bool():
            return "yes" if value else "no"
        case None:
            return "not given"
        case dict() if value:
            pairs = ((element("dt", str(name)), element("dd", shown(each))) for name, each in value.items())
            return element("dl", *(part for pair in pairs for part in pair))
        case list() | tuple() if any(isinstance(each, dict) for each in value):
            return element("ul", *(element("li", shown(each)) for each in value))
        case dict() | list() | tuple():
            return ", ".join(map(str, value)) or "none"
    return str(value)
