"""What the simulated counting apps have counted, and the query and export formats that they share."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from aiohttp import web

from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.device import Device
from edgemcp.simulator.wire import Request, text_reply

DAYS_AGO = (7, 6, 5, 4, 2, 1, 0)
"""The days that have data. Three days ago the camera was off."""
USUAL_BINS = ("15m", "1h", "24h")
_OPEN, _CLOSE, _STAY = 8 * 60, 18 * 60, 30


@dataclass(frozen=True)
class Bin:
    """A period on the wall clock. Someone enters every five minutes from 08:00 to 18:00, and stays half an hour."""

    start: datetime
    stop: datetime
    minutes: range
    """Those that have passed, counted from midnight."""

    @property
    def entered(self) -> int:
        return entered_by(self.minutes.stop) - entered_by(self.minutes.start)

    @property
    def left(self) -> int:
        return left_by(self.minutes.stop) - left_by(self.minutes.start)

    @property
    def peak(self) -> int:
        return max(map(inside_at, self.minutes), default=0)


def entered_by(minute: int) -> int:
    return (min(max(minute, _OPEN), _CLOSE) - _OPEN) // 5


def left_by(minute: int) -> int:
    return entered_by(minute - _STAY)


def inside_at(minute: int) -> int:
    return entered_by(minute) - left_by(minute)


def minute_of(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def wall_clock(device: Device) -> datetime:
    return device.api(Clock).local(device.now()).replace(tzinfo=None, microsecond=0)


def stored_days(device: Device) -> list[date]:
    today = wall_clock(device).date()
    return [today - timedelta(days=ago) for ago in DAYS_AGO]


def bins(device: Device, days: Iterable[date], length: int) -> Iterator[Bin]:
    """Of so many minutes each, up to the one under way."""
    now = wall_clock(device)
    for day in days:
        midnight, passed = datetime.combine(day, time()), minute_of(now) if day == now.date() else 1440
        for first in range(0, min(passed + 1, 1440), length):
            start = midnight + timedelta(minutes=first)
            yield Bin(start, start + timedelta(minutes=length), range(first, min(first + length, passed)))


def identity(device: Device, name: str) -> dict[str, object]:
    return {"serial": device.profile.serial, "name": name, "timestamp": f"{wall_clock(device):%Y%m%d%H%M%S}"}


@dataclass(frozen=True)
class Export:
    """The answer to the options `date` and `res`."""

    device: Device
    name: str
    days: list[date]
    length: int

    @classmethod
    def of(cls, device: Device, name: str, options: Mapping[str, str], offered: Collection[str] | None) -> "Export":
        """With `offered` None, any number of minutes or hours is a resolution."""
        dates, res = options.get("date", "all"), options.get("res", "15m")
        if not re.fullmatch(r"[1-9]\d{0,3}[mh]", res) or (offered and res not in offered):
            raise ValueError("res")
        if not re.fullmatch(r"all|\d{8}(-\d{8}|(,\d{8})*)", dates):
            raise ValueError("date")
        first, _, last = dates.partition("-")
        days = [
            day
            for day in stored_days(device)
            if dates == "all" or f"{day:%Y%m%d}" in dates.split(",") or first <= f"{day:%Y%m%d}" <= last
        ]
        return cls(device, name, days, int(res[:-1]) * (60 if res.endswith("h") else 1))

    def as_csv(self, columns: Iterable[str], values: Callable[[Bin], Iterable[int]]) -> web.Response:
        """`columns` start with the heading of the counter's name."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["Interval start", "Interval stop", "Camera serial number", *columns])
        for each in bins(self.device, self.days, self.length):
            writer.writerow([each.start, each.stop, self.device.profile.serial, self.name, *values(each)])
        return text_reply(text.getvalue())

    def as_json(self, types: Mapping[str, int], values: Callable[[Bin], list[int]]) -> web.Response:
        counter = {"name": self.name, "serial": self.device.profile.serial, "delta": self.length * 60, "types": types}
        data = {f"{each.start:%Y%m%d%H%M%S}": values(each) for each in bins(self.device, self.days, self.length)}
        return web.json_response({"counter": counter, "data": data})


@dataclass(frozen=True)
class SelectorCgi:
    """A handler for `.api?selector&option=value`. Axis documents no error reply, so a bare 400 stands in."""

    selectors: Mapping[str, Callable[[Mapping[str, str]], object]]

    def __call__(self, request: Request) -> web.Response:
        selector = request.raw.rel_url.raw_query_string.partition("&")[0]
        if request.method != "GET" or selector not in self.selectors:
            return text_reply("Unknown request\n", 400)
        try:
            answer = self.selectors[selector](request.query)
        except ValueError as error:
            return text_reply(f"Invalid option: {error}\n", 400)
        return answer if isinstance(answer, web.Response) else web.json_response(answer)
