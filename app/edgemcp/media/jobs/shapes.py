"""Draws shapes on a picture. Each stroke is a bright colour edged in black, so that it shows on light and on dark."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import BinaryIO

from PIL import ImageDraw, ImageFont

from edgemcp.common.json import Json
from edgemcp.media.jobs.jpeg import encoded, open_jpeg
from edgemcp.media.jobs.runner import Outputs

Pixel = tuple[float, float]

_COLOURS = {"area": (0, 255, 100), "line": (255, 225, 0), "exclusion": (255, 90, 70), "mask": (255, 110, 255)}
_FILL_OPACITY = {"area": 36, "exclusion": 60, "mask": 110}
_ARROW_SIGNS = {None: (), "left_to_right": (1,), "right_to_left": (-1,), "both": (1, -1)}
_LONGEST_LABEL = 40


def draw(source: BinaryIO, *, shapes: Sequence[Json], longest_side: int, most_bytes: int) -> Outputs:
    picture = open_jpeg(source).convert("RGB")
    picture.thumbnail((longest_side, longest_side))
    canvas, stroke = ImageDraw.Draw(picture, "RGBA"), max(2, round(max(picture.size) / 400))
    placed = [(shape, [(x * picture.width, y * picture.height) for x, y in shape["points"]]) for shape in shapes]
    placed = [(shape, points) for shape, points in placed if len(points) > 1]
    for shape, points in placed:
        colour, is_closed = _COLOURS[shape["kind"]], shape["kind"] != "line"
        if is_closed:
            canvas.polygon(points, (*colour, _FILL_OPACITY[shape["kind"]]))
        paths = [[*points, *points[:2]] if is_closed else points]
        paths += [path for sign in _ARROW_SIGNS[shape["arrow"]] for path in _arrow(points, sign, stroke * 14)]
        for ink, width in (("black", stroke + 4), (colour, stroke)):
            for path in paths:
                canvas.line(path, ink, width, joint="curve")
    taken: list[Sequence[float]] = []
    for shape, points in placed:
        if shape["label"]:
            taken.append(_label(canvas, picture.size, shape, points, taken))
    yield {}, encoded(picture, longest_side, most_bytes)


def _arrow(points: Sequence[Pixel], sign: int, reach: float) -> list[list[Pixel]]:
    """Returns the shaft and the head of an arrow across the longest segment. A sign of 1 points to its right."""
    start, end = max(pairwise(points), key=lambda pair: math.dist(*pair))
    angle = math.atan2(end[1] - start[1], end[0] - start[0]) + sign * math.pi / 2

    def step(origin: Pixel, turn: float, length: float) -> Pixel:
        return origin[0] + length * math.cos(angle + turn), origin[1] + length * math.sin(angle + turn)

    middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    tip = step(middle, 0, reach)
    return [[step(middle, 0, -reach), tip], [step(tip, 2.6, reach / 2), tip, step(tip, -2.6, reach / 2)]]


def _label(
    canvas: ImageDraw.ImageDraw,
    size: tuple[int, int],
    shape: Json,
    points: Sequence[Pixel],
    taken: Sequence[Sequence[float]],
) -> Sequence[float]:
    """Writes the label above the shape's top corner, within the picture and below other labels. Returns its box."""
    # The built-in font has no accented letters.
    letters_only = (each for each in unicodedata.normalize("NFKD", shape["label"]) if not unicodedata.combining(each))
    text = " ".join("".join(letters_only).split())
    text = text if len(text) <= _LONGEST_LABEL else f"{text[:_LONGEST_LABEL]}..."
    letters = max(12, round(max(size) / 64))
    font = ImageFont.load_default(letters)
    width, height = canvas.textlength(text, font) + letters / 2, letters * 1.4
    x, y = min(points, key=lambda point: (point[1], point[0]))
    x, y = max(0, min(x, size[0] - width)), max(0, min(y - height - letters / 4, size[1] - height))
    for left, top, right, bottom in sorted(taken, key=lambda box: box[1]):
        if x < right and left < x + width and y < bottom and top < y + height:
            y = bottom
    box = (x, y, x + width, y + height)
    canvas.rectangle(box, "black")
    canvas.text((x + letters / 4, y + height / 2), text, _COLOURS[shape["kind"]], font, anchor="lm")
    return box
