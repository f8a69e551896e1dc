"""The demo's made-up past, from the start of yesterday, and the alarms that go on while it runs."""

import asyncio
import math
import random
import sqlite3
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from operator import attrgetter

from edgemcp.camera.events.model import Event
from edgemcp.camera.health.measurements import SOURCES, Reading
from edgemcp.camera.parts import attempt
from edgemcp.errors import EdgeError
from edgemcp.journal.clock import millis, moment
from edgemcp.journal.episodes import Episodes
from edgemcp.journal.feed import Feed, Statement
from edgemcp.journal.labels import Labels
from edgemcp.journal.lineups import Checked, Lineup
from edgemcp.journal.schema import id_of
from edgemcp.journal.store import EVENTS, METRICS, TRACKS, Journal
from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.apis.data_hub import DataHub
from edgemcp.simulator.apis.daynight import DayNight
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.io_ports import IoPorts
from edgemcp.simulator.apis.object_analytics import TOPICS, ObjectAnalytics
from edgemcp.simulator.apis.recording_services import ContinuousRecording
from edgemcp.simulator.apis.storage import Disks, Recordings
from edgemcp.simulator.apis.surroundings import DAWN, DUSK, Surroundings
from edgemcp.simulator.device import Device
from edgemcp.simulator.visitors import Visitor
from edgemcp.simulator.walks import walk_in_yard
from edgemcp.vapix.client import Camera

_MINUTE, _DAY = 60_000, 86_400_000
_HANDOVER_MS = 5000
"""The made-up listening lasts until the real one has begun. Nothing happens in the yard meanwhile."""
_ALARM_SECONDS = 4
_START = attrgetter("start")
_VISITS_BY_HOUR = (0, 0, 0, 0, 0, 1, 3, 8, 11, 7, 6, 6, 9, 7, 6, 7, 10, 8, 3, 1, 1, 0, 0, 0)
_COLOURS = {
    "human": ("black", "blue", "yellow", "gray", "green"),
    "car": ("black", "white", "gray", "blue", "red"),
    "truck": ("blue", "red", "green"),
}
_FROM_GATE = ((0.44, 0.585), (0.42, 0.72), (0.40, 0.84), (0.38, 0.97))
_TO_BAY = ((0.44, 0.6), (0.46, 0.76), (0.6, 0.78), (0.76, 0.7))
_PROWLING = ((0.42, 0.84), (0.55, 0.92), (0.62, 0.8), (0.45, 0.76), (0.36, 0.88), (0.58, 0.86), (0.72, 0.68))
_AT_GATE = (0.44, 0.56)
_PASSING_SECONDS, _PROWLING_SECONDS = 12, 24
_LINGER = timedelta(seconds=4)
"""A visitor is in view this long before its first alarm and after its last, so the key frame before shows it."""

_APP = "tnsaxis:CameraApplicationPlatform"
_YARD, _BAY = f"{_APP}/VMD/Camera1Profile1", f"{_APP}/VMD/Camera1Profile2"
_FENCE, _LOITERING, _AFTER_HOURS = (f"{_APP}/{app}Guard/Camera1Profile1" for app in ("Fence", "Loitering", "Motion"))
_INTRUSION_ID, _GATE_ID, _ENTRANCE_ID, _PARKING_ID = 1, 2, 3, 4
_INTRUSION, _GATE, _ENTRANCE = (f"{TOPICS}/Device1Scenario{each}" for each in (_INTRUSION_ID, _GATE_ID, _ENTRANCE_ID))
_DOOR, _DAY_NIGHT = "tns1:Device/tnsaxis:IO/Port", "tns1:VideoSource/tnsaxis:DayNightVision"


@dataclass(frozen=True)
class _Visit:
    start: int
    end: int
    kind: str
    colour: str
    topics: tuple[str, ...]
    """What it sets off, in that order."""

    @property
    def visitor(self) -> Visitor:
        path = _PROWLING if _LOITERING in self.topics else _TO_BAY if {_BAY, _DOOR} & {*self.topics} else _FROM_GATE
        return Visitor(self.kind, self.colour, moment(self.start, UTC) - _LINGER, moment(self.end, UTC) + _LINGER, path)


class _Transcript(Feed):
    """Keeps what the live recorder would store of the same events, so that the whole past can be one transaction."""

    @property
    def statements(self) -> list[Statement]:
        return self._pending


class Past:
    """What has to be there at any hour happens yesterday. A day is the same whenever it is made up."""

    def __init__(self, device: Device, now: datetime) -> None:
        self._device = device
        self._local = device.api(Clock).local(now)
        self._now = millis(now)
        self._spells = ((self._at(0, 0), self._at(0, 23, 5)), (self._at(0, 23, 30), self._now))
        self._declared = {topic.path for topic in device.api(EventBus).declared()}
        visits = sorted((*self._routine(0), *self._routine(1), *self._exceptions()), key=_START)
        self._visits = [visit for visit in visits if visit.end < self._now]
        self._entries = [visit for visit in self._visits if _ENTRANCE in visit.topics]

    def show_visitors(self) -> None:
        """Puts the visitors into the camera's pictures."""
        self._device.api(Surroundings).light = None
        self._device.api(Surroundings).visitors = [visit.visitor for visit in self._visits]

    def furnish_camera(self) -> None:
        """The camera was off in the journal's gap, so its recordings have the same one."""
        device, (before, after) = self._device, self._spells
        self.show_visitors()
        if device.has(ContinuousRecording):
            device.api(Recordings).state.clear()  # Its stock ones tell of events that this past lacks.
            device.api(Recordings).add(moment(before[0], UTC), moment(before[1], UTC), kind="continuous")
            device.api(ContinuousRecording).add(moment(after[0], UTC))
        if _ENTRANCE in self._declared:
            counts, kinds = (
                device.api(ObjectAnalytics).state["counts"],
                [each.kind for each in self._counted(self._now)],
            )
            counts[_ENTRANCE_ID] = {kind: kinds.count(kind) for kind in ("human", "car")}
            counts[_PARKING_ID] = {"human": 0, "car": self._parked(self._now)}

    async def write(self, journal: Journal, camera: Camera) -> bool:
        """False if the journal has a past already, which is then left alone."""
        labels = Labels()
        await labels.refresh(camera)
        answers = await asyncio.gather(*(attempt(source.read(camera)) for source in SOURCES))
        readings = [reading for answer in answers if not isinstance(answer, EdgeError) for reading in answer]
        transcript = _Transcript(EVENTS, await journal.database(camera), journal.clock, trusted_for=0)
        for start, end in self._spells:
            episodes = Episodes(transcript, labels, lambda: False)
            for at, event in sorted(self._events(start, end), key=lambda timed: timed[0]):
                episodes.take(event, at)
            transcript.alive = end
            episodes.end_all()

        def store(db: sqlite3.Connection) -> bool:
            if db.execute("SELECT 1 FROM listening").fetchone():
                return False
            checked = Checked(self._spells[0][0], self._now + _HANDOVER_MS, Lineup(frozenset(labels.detectors() or ())))
            for statement in (*transcript.statements, *checked.statements()):
                db.execute(*statement)
            self._store_listening(db, EVENTS)
            self._store_tracks(db)
            self._store_samples(db, readings)
            return True

        return await transcript.database.run(store)

    def _at(self, day: int, hour: int, minute: int = 0) -> int:
        """Day 0 is yesterday."""
        date = self._local.date() + timedelta(days=day - 1)
        return millis(datetime.combine(date, time(hour, minute), self._local.tzinfo))

    def _routine(self, day: int) -> Iterator[_Visit]:
        chance = random.Random(self._local.toordinal() + day)  # noqa: S311 - no secret
        for hour, count in enumerate(_VISITS_BY_HOUR):
            # Five minutes apart, so that none overlap, and clear of the exceptions.
            for minute in chance.sample(range(0, 60, 5), count):
                kind = chance.choices(list(_COLOURS), (5, 4, 1))[0]
                start = self._at(day, hour, minute) + chance.randrange(_MINUTE)
                topics = (_YARD, _GATE, _BAY if kind == "truck" else _ENTRANCE)
                yield _Visit(start, start + chance.randrange(8000, 45_000), kind, chance.choice(_COLOURS[kind]), topics)
        for hour, minute in ((6, 52), (17, 47)):
            start = self._at(day, hour, minute)
            yield _Visit(start, start + 35_000, "human", "blue", (_YARD, _DOOR))

    def _exceptions(self) -> Iterator[_Visit]:
        truck, intruder = self._at(0, 19, 12) + 20_000, self._at(0, 22, 41) + 7000
        yield _Visit(truck, truck + 95_000, "truck", "white", (_YARD, _GATE, _BAY))
        topics = (_YARD, _FENCE, _AFTER_HOURS, _INTRUSION, _LOITERING, _DOOR)
        yield _Visit(intruder, intruder + 210_000, "human", "black", topics)

    def _counted(self, until: int) -> list[_Visit]:
        """The simulated counter starts anew at midnight UTC."""
        first, last = (bisect_right(self._entries, at, key=_START) for at in (until - until % _DAY, until))
        return self._entries[first:last]

    def _events(self, start: int, end: int) -> Iterator[tuple[int, Event]]:
        for visit in self._visits:
            if start <= visit.start < end:
                yield from self._events_of(visit)
        if self._device.has(DayNight):
            source = {"VideoSourceConfigurationToken": "1"}
            yield start, Event(_DAY_NIGHT, source=source, data={"day": "0"}, operation="Initialized")
            for day in (0, 1):
                for at, is_day in (
                    (self._at(day, DAWN.hour, DAWN.minute), "1"),
                    (self._at(day, DUSK.hour, DUSK.minute), "0"),
                ):
                    if start <= at < end:
                        yield at, Event(_DAY_NIGHT, source=source, data={"day": is_day}, operation="Changed")

    def _events_of(self, visit: _Visit) -> Iterator[tuple[int, Event]]:
        for step, topic in enumerate(visit.topics):
            if topic not in self._declared:
                continue
            start = visit.start + (visit.end - visit.start) * step // 10
            if topic == _ENTRANCE:
                kinds = [each.kind for each in self._counted(visit.start)]
                totals = {"total": str(len(kinds)), "totalHuman": str(kinds.count("human"))}
                yield start, Event(topic, data=totals | {"reason": visit.kind})
                continue
            if topic == _LOITERING:
                start = visit.start + 90_000  # As its profile demands.
            if topic == _DOOR:
                start = visit.end - 20_000
            item, source = ("state", {"port": "0"}) if topic == _DOOR else ("active", {})
            for at, state in ((start, "1"), (visit.end, "0")):
                data = {item: state, "classTypes": visit.kind}
                yield at, Event(topic, source=source, data=data, operation="Changed")

    def _store_listening(self, db: sqlite3.Connection, feed: str) -> None:
        before, (start, end) = self._spells
        spans = [(feed, *before), (feed, start, end + _HANDOVER_MS)]
        db.executemany("INSERT INTO listening (feed, start, end, simulated) VALUES (?, ?, ?, 1)", spans)

    def _store_tracks(self, db: sqlite3.Connection) -> None:
        if not self._device.has(DataHub):
            return
        self._store_listening(db, TRACKS)
        rows = [
            (each.start, each.end, each.kind, 0.8 + each.end % 19 / 100, f" {each.colour} ") for each in self._visits
        ]
        db.executemany("INSERT INTO tracks (start, end, class, score, colours, camera) VALUES (?, ?, ?, ?, ?, 1)", rows)

    def _store_samples(self, db: sqlite3.Connection, readings: list[Reading]) -> None:
        minutes = [at for start, end in self._spells for at in range(start, end, _MINUTE)]
        curves = {reading: curve for reading in readings if (curve := self._curve(reading))}
        if curves:
            self._store_listening(db, METRICS)
        for (name, unit, _), curve in curves.items():
            metric = id_of(name)
            db.execute("INSERT OR IGNORE INTO metrics VALUES (?, ?, ?)", (metric, name, unit))
            db.executemany("INSERT INTO samples VALUES (?, ?, ?)", [(metric, at, curve(at)) for at in minutes])

    def _curve(self, now: Reading) -> Callable[[int], float] | None:
        """It leads up to what the camera reads now. The counting apps get none: they tell a past of their own."""
        if now.name.startswith("temperature."):
            mean = now.value - self._warmth(self._now)
            return lambda at: round(mean + self._warmth(at), 2)
        curves: dict[str, Callable[[int], float]] = {
            "storage.SD_DISK.free": lambda at: self._device.api(Disks).free_kb("SD_DISK", moment(at, UTC)),
            "count.Entrance count": lambda at: len(self._counted(at)),
            "occupancy.Parking occupancy": self._parked,
        }
        return curves.get(now.name)

    def _parked(self, at: int) -> int:
        return 1 + round(8 * max(0, self._wave(at, peak_hour=12)))

    def _wave(self, at: int, peak_hour: int) -> float:
        return math.cos(((at - self._spells[0][0]) / _DAY - peak_hour / 24) * math.tau)

    def _warmth(self, at: int) -> float:
        """Degrees above the mean: most in the afternoon, with passing clouds."""
        return 4 * self._wave(at, peak_hour=15) + 0.3 * math.sin(at / (15 * _MINUTE))


async def make_history(device: Device, journal: Journal, camera: Camera) -> str:
    past = Past(device, datetime.now(UTC))
    past.furnish_camera()
    if not journal.files.lock():
        return "made up; the journal is kept by another EdgeMCP, which holds this data folder"
    try:
        is_new = await past.write(journal, camera)
    except EdgeError as error:
        return f"made up, but not in the journal: {error.message}"
    return "made up, from the start of yesterday" if is_new else "made up, and kept from an earlier run"


async def keep_yard_busy(device: Device) -> None:
    chance = random.Random(1)  # noqa: S311 - no secret
    while True:
        await asyncio.sleep(chance.uniform(20 - _PASSING_SECONDS, 40 - _PROWLING_SECONDS))
        if not device.has(ObjectAnalytics):
            device.api(IoPorts).run(0, [("closed", _ALARM_SECONDS * 1000), ("open", 0)])
            await asyncio.sleep(_PASSING_SECONDS)
        elif device.api(ObjectAnalytics).is_running:
            kind = chance.choice(("human", "car"))
            colour = chance.choice(_COLOURS[kind])
            path = chance.choice((_FROM_GATE, _TO_BAY, _PROWLING) if kind == "human" else (_FROM_GATE, _TO_BAY))
            seconds = _PROWLING_SECONDS if path is _PROWLING else _PASSING_SECONDS
            await walk_in_yard(device, (_AT_GATE, *path), seconds, kind=kind, colour=colour)
            if device.has(DataHub):
                device.api(DataHub).finish_track(kind.title(), colour, seconds=seconds)
