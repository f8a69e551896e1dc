"""A small picture that carries its camera's name, so that a model cannot mix two up."""

import io
from dataclasses import replace

from PIL import Image, ImageDraw, ImageFont

from edgemcp.errors import Code, EdgeError
from edgemcp.media.picture import Picture
from edgemcp.vapix.dialects.image import Jpeg

_SIZE = (384, 384)
_BAND = 22


def thumbnail(picture: Picture, label: str) -> Picture:
    try:
        image = Image.open(io.BytesIO(picture.jpeg.content), formats=["JPEG"])
        image.thumbnail(_SIZE)
    except (OSError, Image.DecompressionBombError) as error:
        raise EdgeError(Code.BAD_REPLY, "The camera's picture cannot be read.") from error
    sheet = Image.new("RGB", (image.width, image.height + _BAND))
    sheet.paste(image, (0, _BAND))
    ImageDraw.Draw(sheet).text((4, 2), label, "white", ImageFont.load_default(16))
    sheet.save(content := io.BytesIO(), "JPEG", quality=70)
    return replace(picture, jpeg=Jpeg(content.getvalue(), *sheet.size))
