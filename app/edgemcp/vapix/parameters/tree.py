"""The param REST API nests what param.cgi names with dots: `Image.I0.Name` is `Name` in the item of `ImageCollection`
whose `groupId` is `I0`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile
from typing import Any

from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.shapes import misshapen

COLLECTION = "Collection"
_SEGMENT = re.compile(r"[\w-]+", re.ASCII)


def imported_parameters(data: object) -> dict[str, str]:
    """All that an import's `data` sets, by param.cgi's full names without `root.`. Keys may be nested or dotted.

    What cannot be named so is refused, so a check of these names misses nothing.
    """
    values: dict[str, str] = {}
    for path, value in _leaves(data, []):
        segments = _plain(path)
        name = ".".join(segments)
        if len(segments) < 2 or len(name) > 200 or not all(map(_SEGMENT.fullmatch, segments)):
            raise _invalid(f"{name[:200]!r} is not a parameter name such as Image.I0.Name.")
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise _invalid(f"{name} needs text such as yes or 40, parameters, or a list of groups with a groupId each.")
        if values.setdefault(name, str(value)) != str(value):
            raise _invalid(f"{name} is given twice, with different values.")
    return values


def parameters_in(data: object, node: Sequence[str] = ()) -> dict[str, Any]:
    """The values in what the camera sent for a node, by full name."""
    if isinstance(data, dict):  # An item repeats its key, which is no parameter.
        data = {key: member for key, member in data.items() if key != "groupId"}
    values = {".".join(_plain(path)): value for path, value in _leaves(data, list(node)) if value is not None}
    if "" in values or any(isinstance(value, list) for value in values.values()):
        raise misshapen("expected groups of parameters")
    return values


def node_of(name: str) -> list[str]:
    """The REST path of a parameter or group, given in either API's spelling."""
    segments = _plain(name.strip().strip("/").replace("/", ".").split(".")) if name.strip("/ ") else []
    if len(name) > 200 or not all(map(_SEGMENT.fullmatch, segments)):
        raise _invalid(f"{name[:200]!r} is not a path such as Brand or Image.I0.Stream.FPS.")
    return _with_collections(segments)


def nested(values: Mapping[str, str]) -> dict[str, Any]:
    """The `data` of an import that sets these parameters."""
    data: dict[str, Any] = {}
    for name, value in values.items():
        *groups, member = name.split(".")
        holder: Any = data
        for segment, plain in zip(_with_collections(groups), groups, strict=True):
            if isinstance(holder, list):
                if not any(item["groupId"] == segment for item in holder):
                    holder.append({"groupId": segment})
                holder = next(item for item in holder if item["groupId"] == segment)
            elif isinstance(holder, dict):
                holder = holder.setdefault(segment, {} if segment == plain else [])
        if not isinstance(holder, dict) or member in holder:
            raise _invalid(f"{name} is used both as a parameter and as a group.")
        holder[member] = value
    return data


def numbered_group(name: str) -> str | None:
    """The innermost numbered group that holds a parameter, such as `StreamProfile.S3`."""
    groups = name.split(".")[:-1]
    ends = [at + 1 for at in range(1, len(groups)) if _is_instance(groups[at - 1], groups[at])]
    return ".".join(groups[: ends[-1]]) if ends else None


def _is_instance(group: str, segment: str) -> bool:
    """An instance is its group's initial and a number, which `MPEG.H264` is not."""
    return segment[:1] == group[:1].upper() and segment[1:].isdigit()


def _with_collections(segments: list[str]) -> list[str]:
    following = [*segments[1:], ""]
    return [name + COLLECTION * _is_instance(name, after) for name, after in zip(segments, following, strict=False)]


def _leaves(data: object, path: list[str]) -> Iterator[tuple[list[str], object]]:
    if isinstance(data, dict):
        for key, member in data.items():
            yield from _leaves(member, [*path, *key.split(".")])
    elif isinstance(data, list) and all(isinstance(item, dict) and "groupId" in item for item in data):
        for item in data:
            group = [*path, str(item["groupId"])]
            members = {key: member for key, member in item.items() if key != "groupId"}
            # An import creates a group even if nothing in it is set.
            yield from list(_leaves(members, group)) or [(group, None)]
    else:
        yield path, data


def _plain(path: list[str]) -> list[str]:
    segments = list(dropwhile(lambda segment: segment.lower() == "root", path))
    for at in range(len(segments) - 1):
        group = re.fullmatch(f"(.+){COLLECTION}", segments[at], re.IGNORECASE)
        # Axis's examples leave the letter out of a groupId.
        if group and (instance := re.fullmatch(r"([A-Za-z]?)([0-9]+)", segments[at + 1])):
            segments[at : at + 2] = group[1], (instance[1] or group[1][0]).upper() + instance[2]
    return segments


def _invalid(message: str) -> EdgeError:
    return EdgeError(Code.INVALID_ARGUMENT, message)
