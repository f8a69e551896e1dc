"""A timeline that fetches the pictures of its incidents one page at a time."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from edgemcp.camera.parts import attempt
from edgemcp.catalog.attachments import MAX_PICTURES, labels_in, with_labels
from edgemcp.catalog.tool import Outcome
from edgemcp.common.json import Json, without_none
from edgemcp.common.times import format_time
from edgemcp.errors import Code, EdgeError
from edgemcp.fleet.pages import Answer
from edgemcp.fleet.sweep import SWEEP_SECONDS, within
from edgemcp.fleet.timeline.incidents import JOURNAL, Read
from edgemcp.fleet.tools.thumbnails import thumbnail


@dataclass(kw_only=True)
class IllustratedAnswer(Answer):
    """A page ends after twelve incidents, and each has an `image` or says why not."""

    reader_of: Callable[[str], Read]
    seconds_spent: float
    """On the incidents. The first page has that much less for its pictures."""

    async def page(self) -> Outcome:
        rows = list(self.rows)
        places = [place for place, row in enumerate(rows) if row.section == "incidents"]
        cut = places[MAX_PICTURES] if len(places) > MAX_PICTURES else len(rows)
        wanted: dict[str, list[Json]] = defaultdict(list)
        for incident in (rows[place].content for place in places[:MAX_PICTURES]):
            if not incident.keys() & {"image", "no_picture"}:
                wanted[incident["device"]].append(incident)
        deadline, self.seconds_spent = time.monotonic() + SWEEP_SECONDS - self.seconds_spent, 0
        await asyncio.gather(*(_illustrate(self.reader_of(name), each, deadline) for name, each in wanted.items()))
        self.rows = deque(rows[:cut])
        outcome = await super().page()
        self.rows.extend(rows[cut:])
        return outcome


async def _illustrate(read: Read, incidents: list[Json], deadline: float) -> None:
    """Takes one camera's incidents in turn, since it decodes one video at a time."""
    for incident in incidents:
        if (seconds := deadline - time.monotonic()) < 1:
            incident["no_picture"] = "The time for pictures ran out. Ask for a shorter period."
            continue
        outcome = await attempt(within(seconds, _picture_of(read, incident), Code.BUSY))
        if isinstance(outcome, EdgeError):
            incident["no_picture"] = outcome.message
        else:
            incident.update({"no_picture": outcome.data["message"]} if outcome.is_error else outcome.data)


async def _picture_of(read: Read, incident: Json) -> Outcome:
    start, end = (datetime.fromisoformat(incident[edge] or incident["start"]) for edge in ("start", "end"))
    if incident["source"] == JOURNAL:
        span = {"start": incident["start"], "end": format_time(end + timedelta(seconds=1))}
        outcome = await read("events_recap", span | {"limit": 1, "pictures": True})
        hit: Json = next(iter(outcome.data.get("incidents", ())), {})
    else:
        # A recording opens with the seconds before its trigger, so the middle is likelier to show the cause.
        moment = format_time(start + max((end - start) / 2, timedelta(seconds=1)))
        outcome = await read("recording_frames", {"start": moment, "camera": str(incident.get("cameras", [1])[0])})
        hit = next(iter(outcome.data.get("frames", ())), {})
        hit |= without_none(picture_note=outcome.data.get("note"))
    if outcome.is_error:
        return outcome
    if (label := next(labels_in(hit), None)) is None:
        reasons = [each["reason"] for each in outcome.data.get("unavailable", ())]
        return Outcome({"no_picture": " ".join(reasons) or hit.get("no_picture", "The camera gave no picture.")})
    small = await asyncio.to_thread(thumbnail, label.picture, incident["device"])
    return Outcome(with_labels(without_none(image=small, picture_note=hit.get("picture_note"))))
