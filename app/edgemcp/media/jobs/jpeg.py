"""Crops, scales and encodes pictures."""

import io
from collections.abc import Sequence
from typing import BinaryIO

from PIL import Image

from edgemcp.errors import Code, EdgeError
from edgemcp.media.jobs.runner import Outputs

_QUALITIES = (85, 70, 55, 40)
_SMALLEST_SIDE = 160


def open_jpeg(source: BinaryIO) -> Image.Image:
    try:
        picture = Image.open(io.BytesIO(source.read()), formats=["JPEG"])
        picture.load()
    except (OSError, Image.DecompressionBombError) as error:
        raise EdgeError(Code.BAD_REPLY, "The picture is damaged and cannot be decoded.") from error
    return picture


def cropped(picture: Image.Image, region: Sequence[float] | None) -> Image.Image:
    """`region` is x, y, width and height, as fractions from the top left."""
    if region is None:
        return picture
    x, y, width, height = region
    left, top = min(round(x * picture.width), picture.width - 1), min(round(y * picture.height), picture.height - 1)
    right, bottom = round(min(x + width, 1) * picture.width), round(min(y + height, 1) * picture.height)
    return picture.crop((left, top, max(right, left + 1), max(bottom, top + 1)))


def encoded(picture: Image.Image, longest_side: int, most_bytes: int) -> bytes:
    """A JPEG within both limits. Quality gives way first, and then size. It is never enlarged."""
    while True:
        picture.thumbnail((longest_side, longest_side))
        for quality in _QUALITIES:
            picture.save(content := io.BytesIO(), "JPEG", quality=quality)
            if content.tell() <= most_bytes:
                return content.getvalue()
        if longest_side <= _SMALLEST_SIDE:
            return content.getvalue()
        longest_side = max(picture.size) * 3 // 4


def resize(source: BinaryIO, *, longest_side: int, most_bytes: int, region: Sequence[float] | None = None) -> Outputs:
    yield {}, encoded(cropped(open_jpeg(source), region), longest_side, most_bytes)
