import io

import pytest
from PIL import Image

from edgemcp.media.jobs.shapes import draw


def drawn(ground, **shape):
    Image.new("RGB", (800, 400), ground).save(source := io.BytesIO(), "JPEG")
    source.seek(0)
    ((_, content),) = draw(source, shapes=[{"label": "", "arrow": None} | shape], longest_side=800, most_bytes=10**6)
    return Image.open(io.BytesIO(content)).convert("L")


@pytest.mark.parametrize("ground", ["white", "black"])
@pytest.mark.parametrize("kind", ["area", "line", "exclusion", "mask"])
def test_an_outline_shows_on_light_and_on_dark(ground, kind):
    picture = drawn(ground, kind=kind, points=[[0.5, 0.9], [0.5, 0.1], [0.9, 0.1]])
    darkest, lightest = picture.crop((394, 200, 406, 201)).getextrema()
    assert lightest - darkest > 100


@pytest.mark.parametrize(("arrow", "heads"), [("left_to_right", [False, True]), ("right_to_left", [True, False])])
def test_an_arrow_crosses_the_line_as_seen_from_its_first_point(arrow, heads):
    picture = drawn("black", kind="line", points=[[0.5, 0.9], [0.5, 0.1]], arrow=arrow)
    assert [picture.crop((left, 188, left + 20, 196)).getextrema()[1] > 120 for left in (370, 410)] == heads
