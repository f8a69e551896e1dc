"""Judges from two pictures of a view whether the camera seems to have been turned or to have lost focus."""

from dataclasses import dataclass

from pydantic import BaseModel

from edgemcp.common.json import Json
from edgemcp.media.child import Children

_SECONDS = 20
_FEWEST_TILES, _MAJORITY = 6, 3
_LEAST_SPREAD = 0.6
"""A vehicle that has moved takes a smaller part of the picture."""
# Of the tiles with detail. A turn takes some of them out of view, while overlays and masks always stay in place.
_LEAST_MOVED, _LEAST_STAYED = 0.25, 0.4
_SAME_LIGHT, _GREY = 0.7, 1.5
_BLURRED, _AS_SHARP = 0.7, 0.85
"""The later picture's sharpness as a share of the earlier one's."""


class Look(BaseModel):
    brightness: float
    colour: float
    sharpness: float | None


class Group(BaseModel):
    tiles: int
    spread: float
    """The share of the picture that the box around the tiles takes."""


class Figures(BaseModel):
    earlier: Look
    later: Look
    detailed_tiles: int
    stayed: Group
    moved: Group
    across: float
    """How far the scene has moved to the right, as a share of the width."""
    down: float
    """How far it has moved down, also as a share of the width."""


@dataclass(frozen=True)
class Comparison:
    """None means that the pictures do not tell."""

    turned: bool | None
    lost_focus: bool | None
    summary: str

    def as_json(self) -> Json:
        words = {True: "yes", False: "no", None: "unknown"}
        return {"turned": words[self.turned], "lost_focus": words[self.lost_focus], "summary": self.summary}


async def compare_pictures(children: Children, earlier: bytes, later: bytes) -> Comparison:
    async with children.one(_SECONDS) as child:
        arguments = {"first_bytes": len(earlier)}
        (output,) = await child.run("edgemcp.media.jobs.comparison:compare", arguments, earlier + later)
    return judge(Figures.model_validate(output.facts))


def judge(figures: Figures) -> Comparison:
    turned, aim = _judge_aim(figures)
    lost_focus, focus = _judge_focus(figures, turned=turned)
    return Comparison(turned, lost_focus, f"{aim} {focus}")


def _judge_aim(figures: Figures) -> tuple[bool | None, str]:
    def prevails(group: Group, other: Group, least_share: float) -> bool:
        needed = max(_FEWEST_TILES, least_share * figures.detailed_tiles, _MAJORITY * other.tiles)
        return group.tiles >= needed and group.spread >= _LEAST_SPREAD

    if prevails(figures.stayed, figures.moved, _LEAST_STAYED):
        return False, "The camera seems to be aimed as it was."
    if prevails(figures.moved, figures.stayed, _LEAST_MOVED):
        return True, f"The camera seems to have been turned or zoomed{_movement(figures)}."
    if figures.detailed_tiles < _FEWEST_TILES:
        return None, "The aim is unknown, since the reference picture shows too little detail."
    if not _is_lit_alike(figures):
        return None, "The aim is unknown, since the light differs and too little of the scene is recognised."
    return None, (
        "The aim is unknown, since too little of the scene is recognised. The camera may have been turned far, zoomed, "
        "covered or badly blurred, or the scene may have changed."
    )


def _movement(figures: Figures) -> str:
    axes = ((figures.across, "to the right", "to the left"), (figures.down, "down", "up"))
    parts = [f"{abs(by):.0%} {more if by > 0 else less}" for by, more, less in axes if abs(by) >= 0.01]
    return f": the scene has moved about {' and '.join(parts)}, measured in picture widths" if parts else ""


def _judge_focus(figures: Figures, *, turned: bool | None) -> tuple[bool | None, str]:
    before, after = figures.earlier.sharpness, figures.later.sharpness
    if not _is_lit_alike(figures):
        return None, "The focus is unknown, since sharpness cannot be compared in such different light."
    if turned is not False:
        return None, "The focus is unknown, since sharpness can only be compared on the same view."
    if not before or after is None:
        return None, "The focus is unknown, since a picture has no clear edges."
    if after < _BLURRED * before:
        return True, "It seems to have lost focus. Fog or a dirty cover looks the same."
    if after < _AS_SHARP * before:
        return None, "The focus is unknown: the picture is a little softer, which light or weather can cause."
    return False, "The picture is about as sharp as it was, or sharper."


def _is_lit_alike(figures: Figures) -> bool:
    """A picture that has turned grey was probably taken in night mode."""
    darker, lighter = sorted((figures.earlier.brightness, figures.later.brightness))
    return darker >= _SAME_LIGHT * lighter and (figures.earlier.colour < _GREY) == (figures.later.colour < _GREY)
