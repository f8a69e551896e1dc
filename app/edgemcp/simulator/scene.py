"""Draws the yard as a JPEG or a frame of video. The same shot always gives the same bytes."""

import io
import math
import random
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

from edgemcp.simulator import yard
from edgemcp.simulator.lens import Aim

_HORIZON, _ZENITH = (208, 226, 240), (72, 134, 210)
_GRAIN_TILE, _GRAIN_DEPTH = 256, 20
_LAMP_POWER = {"night": 1.0, "dark": 0.25, "black": 0.0}
_INKS = {
    "black": (0, 0, 0, 255),
    "white": (255, 255, 255, 255),
    "red": (220, 0, 0, 255),
    "semiTransparent": (128, 128, 128, 128),
    "transparent": (0, 0, 0, 0),
}


@dataclass(frozen=True)
class TextOverlay:
    text: str
    position: tuple[float, float]
    """Its top left corner, from -1 to 1. It is then moved to lie within the picture."""
    size: float
    """In pixels."""
    colours: tuple[str, str, str]
    """Of the letters, their outline and the background."""


@dataclass(frozen=True)
class View:
    """What reaches the sensor."""

    aim: Aim
    light: str
    figures: tuple[yard.Face, ...]
    blur: float
    """The radius as a share of the width."""
    masks: tuple[tuple[tuple[float, float], ...], ...] = ()
    """The corners of each privacy mask, as shares of the width and height."""


@dataclass(frozen=True)
class Shot:
    view: View
    size: tuple[int, int]
    """Before rotation."""
    caption: str
    rotation: int
    mirrored: bool
    compression: int
    brightness: int
    contrast: int
    colour: int
    """Like brightness and contrast a level from 0 to 100, of which 50 changes nothing."""
    overlays: tuple[TextOverlay, ...] = ()


@lru_cache(maxsize=4)
def jpeg(shot: Shot) -> bytes:
    picture = _draw_view(shot.view, shot.size)
    picture = ImageChops.add(picture, _grain(shot.size), offset=-_GRAIN_DEPTH // 2)
    picture = _adjust(picture, shot)
    picture = picture.rotate(-shot.rotation, expand=True)
    if shot.mirrored:
        picture = ImageOps.mirror(picture)
    if shot.view.light != "black":
        _caption(picture, shot.caption, shot.size[1])
    for overlay in shot.overlays:
        _draw_overlay(picture, overlay)
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=100 - shot.compression * 9 // 10)
    return file.getvalue()


@lru_cache(maxsize=2)
def frame(view: View, size: tuple[int, int], caption: str) -> Image.Image:
    """A frame of video. It has no grain, which is costly to encode. The caller must not change it."""
    picture = _draw_view(view, size).copy()
    _caption(picture, caption, size[1])
    return picture


def forget_pictures() -> None:
    """Empties the caches, for a test that changes the yard itself."""
    for cached in (jpeg, frame, _draw_view, _backdrop):
        cached.cache_clear()


@lru_cache(maxsize=2)
def _draw_view(view: View, size: tuple[int, int]) -> Image.Image:
    picture = _backdrop(view.aim, size).copy()
    _draw_faces(picture, view.aim, view.figures)
    if view.blur:
        picture = picture.filter(ImageFilter.BoxBlur(view.blur * size[0]))
    if view.light != "day":
        picture = ImageChops.multiply(picture.convert("L"), _lamp(size, _LAMP_POWER[view.light])).convert("RGB")
    for corners in view.masks:
        ImageDraw.Draw(picture).polygon([(x * size[0], y * size[1]) for x, y in corners], "black")
    return picture


@lru_cache(maxsize=3)
def _backdrop(aim: Aim, size: tuple[int, int]) -> Image.Image:
    # Pillow's polygons have hard edges, which show at small sizes: draw those larger and shrink them.
    scale = 2 if size[0] <= 1920 else 1
    return _draw_yard(aim, size[0] * scale, size[1] * scale).reduce(scale)


@lru_cache(maxsize=2)
def _lamp(size: tuple[int, int], power: float) -> Image.Image:
    """How much light falls where: most on the ground in front of the camera."""
    distance = Image.radial_gradient("L").resize(size, Image.Resampling.BILINEAR, (20, 0, 236, 160))
    return distance.point(lambda far: round(power * (24 + 231 * math.exp(-((far / 95) ** 2)))))


def _caption(picture: Image.Image, text: str, height: int) -> None:
    size = max(9, height // 50)
    _label(picture, text, (size, picture.height - size), size, "ld", (0, 0, 0))


def _draw_yard(aim: Aim, width: int, height: int) -> Image.Image:
    picture = Image.new("RGB", (width, height))
    draw, focal = ImageDraw.Draw(picture), aim.focal_length * width
    for row in range(0, height, 4):
        elevation = aim.tilt + math.degrees(math.atan((height / 2 - row) / focal))
        share = min(max(elevation / 30, 0), 1) ** 0.7
        sky = tuple(round(low + (high - low) * share) for low, high in zip(_HORIZON, _ZENITH, strict=True))
        draw.rectangle((0, row, width, row + 3), sky)
    _draw_faces(picture, aim, yard.faces())
    slopes = _slopes(picture, focal)
    for text, place in yard.SIGNS.items():
        seen = aim.see(place)
        if _clip([seen], (slopes[0] * 1.3, slopes[1] * 1.3)):
            _label(picture, text, _project(picture, focal, seen), min(focal / seen[2], height / 14), "mm", (22, 48, 92))
    return picture


def _draw_faces(picture: Image.Image, aim: Aim, faces: Iterable[yard.Face]) -> None:
    draw, focal = ImageDraw.Draw(picture), aim.focal_length * picture.width
    for face in faces:
        corners = _clip([aim.see(corner) for corner in face.corners], _slopes(picture, focal))
        if len(corners) > 2:
            draw.polygon([_project(picture, focal, corner) for corner in corners], face.colour)


def _project(picture: Image.Image, focal: float, point: yard.Point) -> tuple[float, float]:
    return picture.width / 2 + focal * point[0] / point[2], picture.height / 2 + focal * point[1] / point[2]


def _slopes(picture: Image.Image, focal: float) -> tuple[float, float]:
    return (picture.width / 2 + 2) / focal, (picture.height / 2 + 2) / focal


def _clip(corners: list[yard.Point], slopes: tuple[float, float]) -> list[yard.Point]:
    """The part of a polygon inside the four planes that bound the view."""
    for axis, sign in ((0, 1), (0, -1), (1, 1), (1, -1)):
        margins = [corner[2] * slopes[axis] - sign * corner[axis] for corner in corners]
        if max(margins) <= 0:
            return []
        if min(margins) > 0:
            continue
        kept = []
        for index, corner in enumerate(corners):
            if (margins[index] > 0) != (margins[index - 1] > 0):
                share = margins[index] / (margins[index] - margins[index - 1])
                x, y, z = (a + (b - a) * share for a, b in zip(corner, corners[index - 1], strict=True))
                kept.append((x, y, z))
            if margins[index] > 0:
                kept.append(corner)
        corners = kept
    return corners


def _label(
    picture: Image.Image, text: str, at: tuple[float, float], size: float, anchor: str, ground: yard.Colour
) -> None:
    draw, font, margin = ImageDraw.Draw(picture), ImageFont.load_default(size), size / 3
    left, top, right, bottom = draw.textbbox(at, text, font, anchor)
    draw.rounded_rectangle((left - margin, top - margin, right + margin, bottom + margin), margin, ground)
    draw.text(at, text, "white", font, anchor)


def _draw_overlay(picture: Image.Image, overlay: TextOverlay) -> None:
    layer = Image.new("RGBA", picture.size)
    draw, font = ImageDraw.Draw(layer), ImageFont.load_default(overlay.size)
    ink, outline, ground = (_INKS[name] for name in overlay.colours)
    margin = overlay.size / 5
    box = [side + 2 * margin for side in draw.textbbox((0, 0), overlay.text, font)[2:]]
    left, top = (
        max(min((at + 1) / 2 * whole, whole - side), 0)
        for at, whole, side in zip(overlay.position, picture.size, box, strict=True)
    )
    draw.rectangle((left, top, left + box[0], top + box[1]), ground)
    stroke = round(overlay.size / 16) if outline[3] else 0
    draw.text((left + margin, top + margin), overlay.text, ink, font, stroke_width=stroke, stroke_fill=outline)
    picture.paste(layer, mask=layer)


@lru_cache(maxsize=2)
def _grain(size: tuple[int, int]) -> Image.Image:
    """Fine texture, without which a frame would compress far better than a real one."""
    noise = random.Random(0).randbytes(_GRAIN_TILE**2)  # noqa: S311 - texture, and it must repeat
    tile = Image.frombytes("L", (_GRAIN_TILE, _GRAIN_TILE), noise).point(lambda level: level * _GRAIN_DEPTH // 255)
    grain = Image.new("L", size)
    for x in range(0, size[0], _GRAIN_TILE):
        for y in range(0, size[1], _GRAIN_TILE):
            grain.paste(tile, (x, y))
    return grain.convert("RGB")


def _adjust(picture: Image.Image, shot: Shot) -> Image.Image:
    if shot.colour != 50:
        picture = ImageEnhance.Color(picture).enhance(shot.colour / 50)
    gain, lift = 0.3 + shot.contrast * 0.014, (shot.brightness - 50) * 2
    return picture.point([min(max(round((level - 128) * gain + 128 + lift), 0), 255) for level in range(256)] * 3)
