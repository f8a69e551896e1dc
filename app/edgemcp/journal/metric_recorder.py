"""The sampler."""

import asyncio
import time
from itertools import count

from edgemcp.camera.device.apps import blame_app
from edgemcp.camera.health.measurements import SOURCES, Reading, Source
from edgemcp.camera.parts import attempt
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.schema import id_of
from edgemcp.journal.store import METRICS, Journal
from edgemcp.vapix.client import Camera

ROUND_SECONDS = 60
LACKING_ROUNDS = 10
"""What the camera lacks is asked for again after so many."""
_LACKING = (Code.NOT_SUPPORTED, Code.APP_NOT_INSTALLED, Code.APP_NOT_RUNNING)


async def record_metrics(journal: Journal, camera: Camera) -> None:
    """Until the camera or the journal's file is lost."""
    await journal.database(camera)
    await journal.clock.read(camera)
    due, named = dict.fromkeys(SOURCES, 0), set()
    async with journal.listening(camera, METRICS, trusted_for=2 * ROUND_SECONDS) as feed:
        for number in count():
            began, now = time.monotonic(), journal.clock.now()
            asked = [source for source in SOURCES if due[source] <= number]
            answers = await asyncio.gather(*(_read(camera, source) for source in asked))
            for source, answer in zip(asked, answers, strict=True):
                if isinstance(answer, EdgeError):
                    due[source] = number + (LACKING_ROUNDS if answer.code in _LACKING else 1)
                    continue
                for name, unit, value in answer:
                    if name not in named:
                        named.add(name)
                        feed.add("INSERT OR IGNORE INTO metrics VALUES (?, ?, ?)", id_of(name), name, unit)
                    feed.add("INSERT OR REPLACE INTO samples VALUES (?, ?, ?)", id_of(name), now, value)
            if all(isinstance(answer, EdgeError) for answer in answers):
                await journal.clock.read(camera)  # Raises if the camera is gone.
            await journal.mark_alive(feed, lazily=True)
            await asyncio.sleep(began + ROUND_SECONDS - time.monotonic())


async def _read(camera: Camera, source: Source) -> list[Reading] | EdgeError:
    answer = await attempt(source.read(camera))
    if isinstance(answer, EdgeError) and answer.code not in _LACKING and source.app:
        return await blame_app(camera, [source.app], answer)
    return answer
