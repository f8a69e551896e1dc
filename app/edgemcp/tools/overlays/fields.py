"""What can be set in an overlay, and the way between those arguments and the camera's form of them."""

import math
import re
from contextlib import suppress
from pathlib import PurePosixPath
from textwrap import shorten
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, StrictFloat

from edgemcp.common.json import Json
from edgemcp.tools import Fields, View, arg
from edgemcp.vapix.shapes import Shape, scalar

_PLACES = ("topLeft", "top", "topRight", "bottomLeft", "bottom", "bottomRight")
_OF_THE_SCENE = ("ptPosition", "zoomInterval")
# A camera may round a position to whole pixels.
_POSITION_TOLERANCE = 0.005


def _position(text: str) -> str | list[float]:
    word = re.sub(r"[\s_-]", "", text).lower()
    if place := next((place for place in _PLACES if place.lower() == word), None):
        return place
    with suppress(ValueError):
        x, y = map(float, text.strip().removeprefix("[").removesuffix("]").split(","))
        if -1 <= x <= 1 and -1 <= y <= 1:
            return [x, y]
    raise ValueError(f"use {', '.join(_PLACES)}, or x,y with each from -1 to 1")


def _checked_position(text: str) -> str:
    _position(text)
    return text


Position = Annotated[
    Annotated[str, AfterValidator(_checked_position)] | None,
    arg(f"{', '.join(_PLACES)}, or x,y with each from -1 to 1."),
]
Colour = Literal["black", "white", "red", "transparent", "semiTransparent"]
Identity = Annotated[int, arg("From a fresh overlay_list, since identities are reused.", ge=0)]
_PAIR = {"min_length": 2, "max_length": 2}
_FILE = "One of overlay_list's imageFiles, or a unique part of its name."


class _TextStyle(Fields):
    expandCodes: Annotated[
        bool, arg("Let the camera fill in codes in text: %F date, %T time, #n host name, #b bitrate, #P preset.")
    ] = False
    position: Position = None
    fontSize: Annotated[int | None, arg("Within overlay_get_capabilities' limits.", ge=0)] = None
    textColor: Annotated[Colour | None, arg("Letters.")] = None
    textBGColor: Annotated[Colour | None, arg("Background.")] = None
    textOLColor: Annotated[Colour | None, arg("Outline.")] = None
    rotation: Annotated[int | None, arg("Degrees.", ge=-180, le=180)] = None
    scrollSpeed: Annotated[int | None, arg("Negative runs right to left.", ge=-20, le=20)] = None
    reference: Annotated[Literal["channel", "scene"] | None, arg("scene pins it to a PTZ position.")] = None
    ptPosition: Annotated[list[int] | None, arg("For scene: pan and tilt in degrees.", **_PAIR)] = None
    zoomInterval: Annotated[list[int] | None, arg("For scene: the zoom range in which it shows.", **_PAIR)] = None


class NewText(_TextStyle):
    text: Annotated[str, arg("Shown as written; may have line breaks.")]
    camera: View = "1"


class TextChange(_TextStyle):
    identity: Identity
    text: Annotated[str | None, arg("Shown as written; may have line breaks.")] = None


class NewImage(Fields):
    overlayPath: Annotated[str, arg(_FILE)]
    position: Position = None
    camera: View = "1"


class ImageChange(Fields):
    identity: Identity
    overlayPath: Annotated[str | None, arg(_FILE)] = None
    position: Position = None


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
    names = (NewText if "text" in overlay else NewImage).model_fields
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
