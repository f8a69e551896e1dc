"""Has the child process crop and scale a JPEG."""

from edgemcp.media.child import Children
from edgemcp.media.region import Region
from edgemcp.vapix.dialects.image import Jpeg, whole_jpeg

_SECONDS = 20


async def resized(
    children: Children, jpeg: Jpeg, longest_side: int, most_bytes: int, region: Region | None = None
) -> Jpeg:
    arguments = {"longest_side": longest_side, "most_bytes": most_bytes, "region": region.as_list() if region else None}
    async with children.one(_SECONDS) as child:
        (output,) = await child.run("edgemcp.media.jobs.jpeg:resize", arguments, jpeg.content)
    return whole_jpeg(output.content)
