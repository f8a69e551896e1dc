"""Measures which parts of a picture are where they were in an earlier one, and how sharp and bright both are.

It compares outlines and not grey levels, since those change with the light. Each tile of the earlier picture is looked
for in the later one, so that something that covers or crosses a part of the view affects only that part.
"""

import io
import math
from dataclasses import dataclass
from itertools import product
from statistics import median
from typing import BinaryIO, cast

from PIL import Image, ImageChops, ImageFilter, ImageMath, ImageOps, ImageStat

from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.media.jobs.jpeg import open_jpeg
from edgemcp.media.jobs.picture_figures import scene_of, sharpness_of_tiles
from edgemcp.media.jobs.runner import Outputs

Shift = tuple[int, int]

_COLUMNS, _ROWS = 8, 5
# In pixels of the working size, whose longer side is `_SIDE`.
_SIDE, _REACH, _IN_PLACE, _APART = 320, 7, 2, 4
_COARSER = 4
_FARTHEST = 0.45
"""The largest shift that is looked for, as a share of the side."""
_SHAPE_TOLERANCE = 0.02
_FULL_STEP, _OUTLINE = 6, 100
"""A step of so many grey levels counts nearly in full, which is as this value."""
_FAINTEST_OUTLINES = 12.0
# Correlations, from -1 to 1.
_MATCH, _CLEAR_LEAD, _MOVED_MATCH, _MOVED_LEAD = 0.5, 0.06, 0.65, 0.25


@dataclass(frozen=True)
class _Tile:
    column: int
    row: int
    shift: Shift


def compare(source: BinaryIO, *, first_bytes: int) -> Outputs:
    """Yields the members of `media.comparison.Figures`. The source holds the earlier JPEG, and then the later one."""
    both = source.read()
    earlier, earlier_look = _opened(both[:first_bytes])
    later, later_look = _opened(both[first_bytes:])
    if abs(earlier.width / earlier.height / (later.width / later.height) - 1) > _SHAPE_TOLERANCE:
        raise EdgeError(Code.NOT_SUPPORTED, "The pictures differ in shape, so the resolution or rotation has changed.")
    scale = _SIDE / max(earlier.size)
    size = (round(earlier.width * scale), round(earlier.height * scale))
    before, after = (each.resize(size, Image.Resampling.BOX) for each in (earlier, later))
    yield _placement(before, after) | {"earlier": earlier_look, "later": later_look}, b""


def _opened(content: bytes) -> tuple[Image.Image, Json]:
    """Returns the grey scene, with its brightness, colour and sharpness."""
    picture = open_jpeg(io.BytesIO(content))
    scene = scene_of(picture)
    _, blue, red = picture.resize((32, 32), Image.Resampling.BOX).convert("YCbCr").split()
    sharpness = sharpness_of_tiles(scene)
    return scene, {
        "brightness": ImageStat.Stat(scene).mean[0],
        "colour": ImageStat.Stat(blue).stddev[0] + ImageStat.Stat(red).stddev[0],
        "sharpness": median(sharpness) if sharpness else None,
    }


def _placement(before: Image.Image, after: Image.Image) -> Json:
    far = _likeliest_shift(_outlines(before.reduce(_COARSER), 0.6), _outlines(after.reduce(_COARSER), 0.6))
    before, after = _outlines(before, 1.2), _outlines(after, 1.2)
    near = list(product(reach := range(-_REACH, _REACH + 1), reach))
    shifts = {*near, *((x + far[0] * _COARSER, y + far[1] * _COARSER) for x, y in near)}
    grid = (_COLUMNS, _ROWS)
    energy, after_squared = _means(_times(before, before), grid), _times(after, after)
    scores = {shift: _correlations(before, energy, after, after_squared, shift) for shift in sorted(shifts)}
    detailed = [index for index, value in enumerate(energy) if value >= _FAINTEST_OUTLINES**2]
    found = {index: _found_at({shift: each[index] for shift, each in scores.items()}) for index in detailed}
    tiles = [_Tile(index % _COLUMNS, index // _COLUMNS, shift) for index, shift in found.items() if shift]
    stayed = [tile for tile in tiles if _length(tile.shift) <= _IN_PLACE]
    moved = [tile for tile in tiles if _length(tile.shift) > _IN_PLACE]
    across, down = (median(tile.shift[axis] for tile in moved) if moved else 0 for axis in (0, 1))
    return {
        "detailed_tiles": len(detailed),
        "stayed": _group(stayed),
        "moved": _group(moved),
        "across": across / before.width,
        "down": down / before.width,
    }


def _outlines(grey: Image.Image, radius: float) -> Image.Image:
    """Returns how much lighter or darker each place is than its surroundings, with strong steps capped."""
    grey = ImageOps.autocontrast(grey, cutoff=1)
    fine, coarse = (grey.filter(ImageFilter.GaussianBlur(each)) for each in (radius, 3 * radius))
    capped = [128 + round(_OUTLINE * math.tanh((level - 128) / _FULL_STEP)) for level in range(256)]
    return ImageChops.subtract(fine, coarse, offset=128).point(capped).convert("F").point(lambda value: value - 128)


def _likeliest_shift(before: Image.Image, after: Image.Image) -> Shift:
    """Finds the shift at which the whole pictures agree best. Tiny ones are left out, being searched anyway."""
    across, down = (range(-round(side * _FARTHEST), round(side * _FARTHEST) + 1) for side in before.size)

    def agreement(shift: Shift) -> float:
        overlap = (1 - abs(shift[0]) / before.width) * (1 - abs(shift[1]) / before.height)
        return _means(_times(before, _shifted(after, shift)), (1, 1))[0] / math.sqrt(overlap)

    return max((shift for shift in product(across, down) if _length(shift) > 1), key=agreement)


def _correlations(
    before: Image.Image, energy: list[float], after: Image.Image, after_squared: Image.Image, shift: Shift
) -> list[float]:
    grid = (_COLUMNS, _ROWS)
    shared = _means(_times(before, _shifted(after, shift)), grid)
    other = _means(_shifted(after_squared, shift), grid)
    return [both / math.sqrt(one * two + 1) for both, one, two in zip(shared, energy, other, strict=True)]


def _found_at(scores: dict[Shift, float]) -> Shift | None:
    """Returns where a tile is found, or None if that is unclear, as along a straight edge or in a repeated pattern."""
    best = max(scores, key=lambda shift: scores[shift])
    rival = max(score for (x, y), score in scores.items() if _length((x - best[0], y - best[1])) >= _APART)
    if scores[best] < _MATCH or scores[best] - rival < _CLEAR_LEAD:
        return None
    has_moved = scores[best] >= _MOVED_MATCH and scores[best] - scores[0, 0] >= _MOVED_LEAD
    return best if has_moved or _length(best) <= _IN_PLACE else None


def _group(tiles: list[_Tile]) -> Json:
    """Counts the tiles, and gives the share of the picture that the box around them takes."""
    columns, rows = [tile.column for tile in tiles], [tile.row for tile in tiles]
    box = (max(columns) - min(columns) + 1) * (max(rows) - min(rows) + 1) if tiles else 0
    return {"tiles": len(tiles), "spread": box / (_COLUMNS * _ROWS)}


def _length(shift: Shift) -> int:
    return max(abs(shift[0]), abs(shift[1]))


def _shifted(picture: Image.Image, shift: Shift) -> Image.Image:
    """What lies outside the picture is 0, which agrees with nothing."""
    return picture.crop((*shift, shift[0] + picture.width, shift[1] + picture.height))


def _times(one: Image.Image, other: Image.Image) -> Image.Image:
    return cast("Image.Image", ImageMath.lambda_eval(lambda given: given["one"] * given["other"], one=one, other=other))


def _means(picture: Image.Image, grid: tuple[int, int]) -> list[float]:
    return list(memoryview(picture.resize(grid, Image.Resampling.BOX).tobytes()).cast("f"))
