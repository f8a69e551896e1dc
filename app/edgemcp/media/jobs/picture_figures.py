"""Measures the exposure of a picture, and the sharpness of each part of it that shows something."""

from bisect import bisect_left
from itertools import accumulate
from statistics import median
from typing import BinaryIO

from PIL import Image, ImageChops, ImageFilter, ImageStat

from edgemcp.errors import Code, EdgeError
from edgemcp.media.jobs.jpeg import cropped, open_jpeg
from edgemcp.media.jobs.runner import Outputs

_LONGEST_SIDE, _SHORTEST_SIDE = 640, 90
_WITHOUT_OVERLAY_BANDS = (0, 0.12, 1, 0.76)
_COLUMNS, _ROWS = 8, 5
# In grey levels, from 0 to 255.
_BLACK, _WHITE, _FAINTEST_EDGE = 5, 250, 8
# In pixels. A sharp edge makes its whole step within the short distance, and a blurred one needs the long one.
_SHORT, _LONG = 2, 12
_BLOCK = 12
# Noise alone gives steps of up to about so many times its mean step.
_NOISE_PEAK = 3.5


def measure(source: BinaryIO) -> Outputs:
    """Yields the members of `media.picture_quality.Figures`."""
    scene = scene_of(open_jpeg(source))
    counts = scene.histogram()
    pixels = sum(counts)
    sharpness = sharpness_of_tiles(scene)
    shares = {
        "brightness_percent": ImageStat.Stat(counts).mean[0] / 255,
        "contrast_percent": _spread(scene) / 255,
        "clipped_black_percent": sum(counts[: _BLACK + 1]) / pixels,
        "clipped_white_percent": sum(counts[_WHITE:]) / pixels,
        "detail_percent": len(sharpness) / (_COLUMNS * _ROWS),
    }
    figures = {name: round(100 * share, 1) for name, share in shares.items()}
    yield figures | {"sharpness": round(100 * median(sharpness)) if sharpness else None}, b""


def scene_of(picture: Image.Image) -> Image.Image:
    """Returns the picture in grey at the size that is measured, without the bands where overlays usually are."""
    grey = picture.convert("L")
    grey.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    if min(grey.size) < _SHORTEST_SIDE:
        raise EdgeError(Code.NOT_SUPPORTED, f"A picture with a side under {_SHORTEST_SIDE} pixels cannot be measured.")
    return cropped(grey, _WITHOUT_OVERLAY_BANDS)


def _spread(scene: Image.Image) -> int:
    """The range of grey levels without the outer 5 % at each end. Averaging blocks keeps noise out of it."""
    running = list(accumulate(scene.reduce(_BLOCK).histogram()))
    return bisect_left(running, 0.95 * running[-1]) - bisect_left(running, 0.05 * running[-1])


def sharpness_of_tiles(scene: Image.Image) -> list[float]:
    """For each tile with an edge that stands out from the noise, the share of its step that is made at once."""
    smooth = scene.filter(ImageFilter.GaussianBlur(1))
    short, long = _tiles(_steps(smooth, _SHORT)), _tiles(_steps(smooth, _LONG))
    # The quietest tiles show the noise. The very quietest may be clipped or masked, and have none.
    noise = _NOISE_PEAK * sorted(tile.mean[0] for tile in short)[len(short) // 5]
    peaks = [(near.extrema[0][1], far.extrema[0][1]) for near, far in zip(short, long, strict=True)]
    return [
        min(max(near - noise / 2, 0) / (far - noise / 2), 1)
        for near, far in peaks
        if far > _FAINTEST_EDGE + 1.5 * noise
    ]


def _steps(picture: Image.Image, distance: int) -> Image.Image:
    """How much the pixels differ over this distance, across or down, whichever is more."""
    half, margin = distance // 2, _LONG // 2

    def shifted(x: int, y: int) -> Image.Image:
        return picture.crop((margin + x, margin + y, picture.width - margin + x, picture.height - margin + y))

    across = ImageChops.difference(shifted(-half, 0), shifted(half, 0))
    return ImageChops.lighter(across, ImageChops.difference(shifted(0, -half), shifted(0, half)))


def _tiles(picture: Image.Image) -> list[ImageStat.Stat]:
    return [
        ImageStat.Stat(cropped(picture, (column / _COLUMNS, row / _ROWS, 1 / _COLUMNS, 1 / _ROWS)))
        for row in range(_ROWS)
        for column in range(_COLUMNS)
    ]
