import asyncio
import io
import os
import sys
from pathlib import Path

import pytest
from PIL import Image

from edgemcp.errors import Code, EdgeError
from edgemcp.media.child import Children
from edgemcp.media.editing import resized
from edgemcp.media.region import Region
from edgemcp.vapix.dialects.image import whole_jpeg


@pytest.fixture(autouse=True)
def odd_jobs(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)


async def endless():
    while True:
        yield b"ab" * 50_000
        await asyncio.sleep(0)


async def test_a_job_may_stop_reading_and_the_next_gets_its_own_input():
    async with Children().one(60) as child:
        (first,) = await child.run("odd_jobs:first_bytes", {"count": 2}, endless())
        (second,) = await child.run("odd_jobs:first_bytes", {"count": 9}, b"xyz")
    assert (first.content, second.content) == (b"ab", b"xyz") and first.facts["nice"] >= 15


async def test_input_that_breaks_is_the_error():
    async def breaking():
        yield b"a"
        raise EdgeError(Code.CAMERA_UNREACHABLE, "Lost.")

    with pytest.raises(EdgeError, match="Lost"):
        async with Children().one(60) as child:
            await child.run("edgemcp.media.jobs.jpeg:resize", {"longest_side": 9, "most_bytes": 9}, breaking())


@pytest.mark.parametrize(
    ("job", "seconds", "words"), [("hang", 0.5, "not done"), ("hoard", 60, "memory"), ("die", 60, "died")]
)
async def test_a_job_that_fails_is_an_error_and_frees_its_slot(job, seconds, words):
    if job == "hoard" and sys.platform != "linux":
        pytest.skip("only Linux caps the memory")
    children = Children()
    with pytest.raises(EdgeError, match=words):
        async with children.one(seconds) as child:
            await child.run(f"odd_jobs:{job}", {})
    async with children.one(60) as child:
        assert await child.run("odd_jobs:first_bytes", {"count": 1}, b"a")


async def test_a_region_is_cropped_at_full_resolution():
    picture = Image.new("RGB", (2000, 1000))
    picture.paste("white", (1000, 500, 1200, 600))
    picture.save(content := io.BytesIO(), "JPEG")
    region = Region(x=0.5, y=0.5, width=0.1, height=0.1)
    part = await resized(Children(), whole_jpeg(content.getvalue()), 1280, 50_000, region)
    assert (part.width, part.height) == (200, 100)
    assert Image.open(io.BytesIO(part.content)).convert("L").getextrema()[0] > 200


async def test_those_in_line_share_a_child_and_the_last_one_ends_it():
    children = Children(hands_on=True)

    async def ask(content):
        async with children.one(60) as child:
            (output,) = await child.run("odd_jobs:first_bytes", {"count": 9}, content)
        return output

    outputs = await asyncio.gather(*map(ask, (b"a", b"b", b"c")))
    assert [each.content for each in outputs] == [b"a", b"b", b"c"]
    (pid,) = {each.facts["pid"] for each in outputs}
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)
