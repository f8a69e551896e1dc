"""The one lasting subscription to finished object tracks."""

import asyncio
import json

from edgemcp.camera.analytics.tracks import Class, Colour, Track, subscribe_tracks
from edgemcp.journal.clock import millis
from edgemcp.journal.kinds import Sighting
from edgemcp.journal.store import TRACKS, Journal
from edgemcp.vapix.client import Camera

ROUND_SECONDS = 3
_PARTS = ("head", "face", "humanface", "licenseplate")
"""These have tracks of their own, beside that of their person or vehicle."""


async def record_tracks(journal: Journal, camera: Camera) -> None:
    """Until something breaks."""
    await journal.database(camera)
    await journal.clock.read(camera)
    async with (
        subscribe_tracks(camera) as tracks,
        journal.listening(camera, TRACKS, trusted_for=2 * ROUND_SECONDS * journal.slowdown) as feed,
    ):
        while True:
            async for track in tracks.during(feed.next_round(ROUND_SECONDS * journal.slowdown)):
                best = max(track.classes or (), key=lambda each: each.score or 0, default=Class(type=""))
                row, sighting = _row(track, best, journal.clock.now())
                if best.type not in _PARTS and feed.admits_one(None, row[0]):
                    feed.add("INSERT INTO tracks VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
                    for watcher in list(journal.track_watchers):
                        watcher(sighting)
                await asyncio.sleep(0)  # In a flood the socket always has more, and calls must still get through.
            await journal.mark_alive(feed)


def _row(track: Track, best: Class, now: int) -> tuple[tuple[int, *tuple[object, ...]], Sighting]:
    start, end = _span(track, now)
    upper, lower = _likely(best.upper_clothing_colors), _likely(best.lower_clothing_colors)
    names = dict.fromkeys([*_likely(best.colors), *upper, *lower])
    facts = {"upper_clothing": upper, "lower_clothing": lower, "start_unknown": start is None}
    data = {name: value for name, value in facts.items() if value}
    times = (end if start is None else start, end)
    colours = f" {' '.join(names)} " if names else ""
    row = *times, track.channel_id, best.type or None, best.score, colours, json.dumps(data) if data else None
    seconds = None if start is None else (end - start) / 1000
    return row, Sighting(end, track.channel_id, best.type or None, list(names), seconds)


def _span(track: Track, now: int) -> tuple[int | None, int]:
    """A track is sent when it ends, so that is now unless it says otherwise."""
    start = millis(track.start_time) if track.start_time else None
    length = None if track.duration is None else round(track.duration * 1000)
    if track.end_time:
        end = millis(track.end_time)
    elif start is not None and length is not None:
        end = start + length
    else:
        end = now
    if start is None and length is not None:
        start = end - length
    return start if start is not None and 0 < start <= end else None, end


def _likely(colours: list[Colour] | None) -> list[str]:
    """The best, and up to two more that score at least half as much."""
    ranked = sorted(colours or (), key=lambda colour: -(colour.score or 0))[:3]
    return [colour.name for colour in ranked if (colour.score or 0) >= (ranked[0].score or 0) / 2]
