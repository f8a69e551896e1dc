import io

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageOps

from edgemcp.errors import EdgeError
from edgemcp.media.child import Children
from edgemcp.media.comparison import Figures, compare_pictures, judge
from edgemcp.media.jobs.comparison import compare
from tests.media.test_picture_quality import blurred, captioned, dimmed, noisy, plain, scene


def jpeg(picture):
    picture.save(content := io.BytesIO(), "JPEG")
    return content.getvalue()


def compared(earlier, later):
    ((facts, _),) = compare(io.BytesIO(jpeg(earlier) + jpeg(later)), first_bytes=len(jpeg(earlier)))
    return judge(Figures(**facts))


def panned(pixels):
    return ImageChops.offset(scene(), pixels, 0)


def with_truck(picture, x):
    picture.paste(ImageOps.flip(scene()).crop((0, 0, 280, 190)), (x, 130))
    return picture


def masked(picture):
    for x in (40, 450):
        ImageDraw.Draw(picture).rectangle((x, 100, x + 140, 260), 0)
    return captioned(picture, 170)


CASES = {
    "noise": lambda: (scene(), noisy(scene(), 20), False, False),
    "night": lambda: (scene(), noisy(dimmed(scene(), 0.2), 12), False, None),
    "a parked truck": lambda: (scene(), with_truck(scene(), 200), False, False),
    "a moved truck in an empty view": lambda: (with_truck(plain(120), 170), with_truck(plain(120), 250), None, None),
    "a nudge": lambda: (scene(), panned(14), True, None),
    "a turn at night": lambda: (scene(), noisy(dimmed(panned(-120), 0.2), 12), True, None),
    "another view behind the same masks": lambda: (masked(scene()), masked(scene().rotate(180)), None, None),
    "blur": lambda: (scene(), noisy(blurred(scene()), 4), False, True),
    "a covered lens": lambda: (scene(), noisy(plain(10), 8), None, None),
    "two blank pictures": lambda: (plain(90), plain(90), None, None),
}


@pytest.mark.parametrize("case", CASES)
def test_only_a_turn_reads_as_turned_and_only_blur_as_lost_focus(case):
    earlier, later, turned, lost_focus = CASES[case]()
    comparison = compared(earlier, later)
    assert (comparison.turned, comparison.lost_focus) == (turned, lost_focus)


def test_pictures_of_different_shapes_are_refused():
    with pytest.raises(EdgeError, match="differ in shape"):
        compared(scene(), scene().transpose(Image.Transpose.ROTATE_90))


async def test_the_child_tells_how_far_the_scene_has_moved_whatever_the_size():
    comparison = await compare_pictures(Children(), jpeg(scene()), jpeg(panned(-64).resize((480, 270))))
    assert "10% to the left" in comparison.summary
    assert comparison.as_json().items() >= {"turned": "yes", "lost_focus": "unknown"}.items()
