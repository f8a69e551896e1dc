import io
import random

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from edgemcp.errors import EdgeError
from edgemcp.media.jobs.picture_figures import measure
from edgemcp.media.picture_quality import Figures, in_words, judge

SIZE = (640, 360)


def plain(level):
    return Image.new("L", SIZE, level)


def scene():
    picture, dice = plain(120), random.Random(1)
    for _ in range(150):
        x, y = dice.randrange(SIZE[0]), dice.randrange(SIZE[1])
        ImageDraw.Draw(picture).rectangle((x, y, x + 50, y + 30), dice.randrange(20, 230))
    return picture


def noisy(picture, peak):
    noise = Image.frombytes("L", SIZE, random.Random(2).randbytes(SIZE[0] * SIZE[1]))
    return ImageChops.add(picture, noise.point(lambda level: level * 2 * peak // 255), offset=-peak)


def captioned(picture, y):
    ImageDraw.Draw(picture).text((8, y), "2026-03-04 10:15:08 Gate", fill=255, font_size=20)
    return picture


def blurred(picture):
    return picture.filter(ImageFilter.GaussianBlur(5))


def dimmed(picture, factor):
    return picture.point(lambda level: level * factor)


def figures_of(picture):
    picture.save(content := io.BytesIO(), "JPEG")
    ((facts, _),) = measure(io.BytesIO(content.getvalue()))
    return Figures(**facts)


CASES = {
    "day": (scene, "good", "sharp"),
    "out of focus": (lambda: blurred(scene()), "blurred", "blurred"),
    "out of focus with noise and text": (lambda: captioned(noisy(blurred(scene()), 15), 170), "blurred", "blurred"),
    "night": (lambda: noisy(dimmed(scene(), 0.2), 5), "dark", "sharp"),
    "soft night": (lambda: dimmed(blurred(scene()), 0.3), "dark", "unknown"),
    "barely lit": (lambda: noisy(dimmed(scene(), 0.04), 6), "unknown", "unknown"),
    "black": (lambda: plain(0), "black", "unknown"),
    "black with noise and a time stamp": (lambda: captioned(noisy(plain(10), 10), 4), "black", "unknown"),
    "black with text in the middle": (lambda: captioned(plain(0), 170), "unknown", "unknown"),
    "noise": (lambda: noisy(plain(128), 60), "unknown", "unknown"),
    "wall": (lambda: noisy(plain(150), 3), "unknown", "unknown"),
    "white": (lambda: plain(255), "overexposed", "unknown"),
}


@pytest.mark.parametrize("case", CASES)
def test_conditions(case):
    draw, condition, sharpness = CASES[case]
    figures = figures_of(draw())
    assert (judge(figures)[0], in_words(figures)["sharpness"]) == (condition, sharpness)


def test_the_figures_of_a_picture_that_is_a_quarter_white():
    picture = plain(0)
    picture.paste(255, (0, 0, 160, 360))
    figures = figures_of(picture)
    assert (figures.brightness_percent, figures.contrast_percent) == (25, 100)
    assert (figures.clipped_black_percent, figures.clipped_white_percent) == (75, 25)
    assert in_words(figures)["clipping"] == "shadows and highlights"


def test_a_tiny_picture_is_refused():
    with pytest.raises(EdgeError, match="under 90 pixels"):
        figures_of(Image.new("L", (80, 45)))
