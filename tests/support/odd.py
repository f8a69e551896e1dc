"""Odd values, and damaged copies of good ones, for the property tests."""

import copy
import json
import os
import random
import re
from xml.etree.ElementTree import tostring

from defusedxml.ElementTree import fromstring

DEPTH = int(os.environ.get("EDGEMCP_EXAMPLES", "1"))
"""Multiplies the number of examples."""

TEXTS = [
    *("", " ", "x", "x" * 300, "x" * 65_536, "\0", "a\0b", "\ud800", "a\nb", "a\r\n", "\x1c", "\ufffe", "é東😀", "İ"),
    *("%", "%zz", "*", ".", "..", "/", "a/b", "a,b", ",", "a=b&c", "[", "{}", "[]", '"', "<a>", "\\", "(", "null"),
    *("0", "-1", "1.5", "1e999", "nan", "²", "٣", "9" * 19, "9" * 30, "9" * 5000, "0x0", "0,0", "1_1", "1_1_1"),
]
TIMES = [
    *("0001-01-01", "0001-01-01T00:00:00+23:59", "0001-01-02T00:00:00Z", "0001-01-03", "1969-12-31", "2024-02-30"),
    *("9999-12-31", "9999-12-31T23:59:59-23:59", "9999-12-30T23:59:59Z", "9999-12-31T23:59:59Z"),
    *("0001-01-01T00:00:00Z", "2025-10-26 02:30", "2025-01-01T00:00:00", "-0s", "-0.0001s", "-30d", "-99999w", "24:00"),
]
NUMBERS = [0, 1, -1, 2, 255, 2**31, 2**63 - 1, 2**63, -(2**63) - 1, 10**400, 0.5, 1e-320, 1e18, 1e308, -1e308]
OTHER_TYPES = [None, True, 1.5, "x", [None], [[]], {"x": None}]
GONE = object()


def some(cases, count, seed):
    """The same ones in every run, and all of them in a run that is deep enough."""
    cases = list(cases)
    return random.Random(seed).sample(cases, min(len(cases), count * DEPTH))


def places(value, path=()):
    """The path and value of each part. The first item of a list stands for the rest."""
    members = value.items() if isinstance(value, dict) else enumerate(value[:1]) if isinstance(value, list) else ()
    for key, member in members:
        yield (*path, key), member
        yield from places(member, (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    value = copy.copy(value)
    if (member := new if len(path) == 1 else replaced(value[path[0]], path[1:], new)) is GONE:
        del value[path[0]]
    else:
        value[path[0]] = member
    return value


def _words_for(text):
    if re.match(r"\d{4}-?\d\d-?\d\d", text):
        return ["", "x", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59", "2025-01-01T00:00:00", "99991231235959"]
    return ["", "x", *(("-1", "0", "²", "nan", "9" * 18, "9" * 5000) if re.search(r"\d", text) else ())]


def json_changes(value):
    """Each as a path, and what to put there."""
    for path, old in places(value):
        numbers = (0, -1, 2**63, 10**400, 1e308) if type(old) in (int, float) else ()
        alike = _words_for(old) if isinstance(old, str) else ("x", *numbers)
        yield from ((path, new) for new in (GONE, None, 7, [], [[]], {}, *alike))


def damages(text):
    """The ways to change one part of a JSON, XML or plain text: what is changed, and a function that gives the text."""
    if text.lstrip().startswith(("{", "[")):
        value = json.loads(text)
        for path, new in json_changes(value):
            yield (path, "gone" if new is GONE else new), lambda p=path, n=new: json.dumps(replaced(value, p, n))
    elif text.lstrip().startswith("<") and not text.startswith("<!DOCTYPE"):
        yield from _xml_damages(text)
    else:
        yield from _text_damages(text)


def _xml_damages(text):
    def changed(at, attribute, new):
        root = fromstring(text)
        node = list(root.iter())[at]
        if attribute is None:
            node.clear()
            node.tag, node.text = ("other", None) if new is None else (node.tag, new)
        elif new is None:
            del node.attrib[attribute]
        else:
            node.set(attribute, new)
        return tostring(root, encoding="unicode")

    seen = set()
    for at, node in enumerate(fromstring(text).iter()):
        for attribute, old in [(None, node.text or ""), *node.attrib.items()]:
            if (node.tag, attribute) not in seen:
                seen.add((node.tag, attribute))
                for new in (None, *_words_for(old)):
                    yield (node.tag, attribute, new), lambda a=(at, attribute, new): changed(*a)


def _text_damages(text):
    for line in list(re.finditer(r".+\n?", text))[:200]:
        cells = re.finditer(r"(?<==).*" if "=" in line[0] else r"[^,\s]+", line[0])
        spans = [(line.start() + cell.start(), line.start() + cell.end()) for cell in cells]
        changes = [(*span, new) for span in spans for new in _words_for(text[span[0] : span[1]])]
        for start, end, new in [(*line.span(), ""), *changes]:
            yield (line[0], text[start:end], new), lambda s=start, e=end, n=new: text[:s] + n + text[e:]
