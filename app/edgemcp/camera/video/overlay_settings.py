"""Converts between an overlay's settings and the camera's form of them."""

import math
import re
from contextlib import suppress
from pathlib import PurePosixPath
from textwrap import shorten
from typing import Any

from pydantic import StrictFloat

from edgemcp.common.json import Json
from edgemcp.vapix.shapes import Shape, scalar

_TEXT_SETTINGS = (
    *("position", "fontSize", "textColor", "textBGColor", "textOLColor", "rotation", "scrollSpeed"),
    *("reference", "ptPosition", "zoomInterval", "text", "camera"),
)
_IMAGE_SETTINGS = ("overlayPath", "position", "camera")
PLACES = ("topLeft", "top", "topRight", "bottomLeft", "bottom", "bottomRight")
_OF_THE_SCENE = ("ptPosition", "zoomInterval")
# A camera may round a position to whole pixels.
_POSITION_TOLERANCE = 0.005


def _position(text: str) -> str | list[float]:
    word = re.sub(r"[\s_-]", "", text).lower()
    if place := next((place for place in PLACES if place.lower() == word), None):
        return place
    with suppress(ValueError):
        x, y = map(float, text.strip().removeprefix("[").removesuffix("]").split(","))
        if -1 <= x <= 1 and -1 <= y <= 1:
            return [x, y]
    raise ValueError(f"use {', '.join(PLACES)}, or x,y with each from -1 to 1")


def checked_position(text: str) -> str:
    _position(text)
    return text


def to_camera(settings: Json) -> Json:
    """The members of a request. Doubling % and # keeps the camera from reading them as codes."""
    members = {name: value for name, value in settings.items() if name not in ("identity", "camera", "expandCodes")}
    if "text" in members and not settings.get("expandCodes"):
        members["text"] = re.sub("[%#]", r"\g<0>\g<0>", members["text"])
    if "position" in members:
        members["position"] = _position(members["position"])
    return members


class _Stored(Shape):
    text: str = ""
    position: str | list[StrictFloat] | None = None


def from_camera(overlay: Json) -> Json:
    """The arguments that would make this overlay."""
    _Stored.of(overlay)
    names = _TEXT_SETTINGS if "text" in overlay else _IMAGE_SETTINGS
    hidden = () if overlay.get("reference") == "scene" else _OF_THE_SCENE
    settings = {name: overlay[name] for name in names if name in overlay and name not in hidden}
    if isinstance(settings.get("position"), list):
        settings["position"] = ",".join(str(round(axis, 4)) for axis in settings["position"])
    if "text" in settings:
        settings["expandCodes"] = bool(re.search("[%#]", re.sub(r"([%#])\1", "", settings["text"])))
        if not settings["expandCodes"]:
            settings["text"] = re.sub(r"([%#])\1", r"\1", settings["text"])
    return settings


def can_be_sent(settings: Json) -> bool:
    """Whether a request could make an overlay with these settings again."""
    try:
        to_camera(settings)
    except (ValueError, TypeError):
        return False
    return "camera" in settings


def overlay_subject(settings: Json) -> str:
    if "text" in settings:
        return f'text overlay "{shorten(settings["text"], 60, placeholder="...")}"'
    return f'image overlay "{PurePosixPath(settings["overlayPath"]).name}"'


def shows(settings: Json | None, members: Json) -> bool:
    """Whether an overlay's settings are what the members of a request asked for."""
    return settings is not None and all(
        name in settings and _is_same(name, settings, value) for name, value in members.items()
    )


def _is_same(name: str, settings: Json, wanted: Any) -> bool:
    stored = settings[name]
    if name == "text":
        return bool(to_camera({"text": stored, "expandCodes": settings["expandCodes"]})["text"] == wanted)
    if name == "overlayPath":
        return PurePosixPath(stored).name == PurePosixPath(wanted).name
    if name == "position" and isinstance(wanted, list):
        axes = [scalar(axis) for axis in stored.split(",")]
        return len(axes) == 2 and all(
            not isinstance(axis, str) and math.isclose(axis, asked, abs_tol=_POSITION_TOLERANCE)
            for axis, asked in zip(axes, wanted, strict=True)
        )
    return bool(stored == wanted)
