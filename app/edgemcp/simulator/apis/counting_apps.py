"""AXIS People Counter, Queue Monitor and Demographic Identifier."""

import time
from collections.abc import Mapping

from edgemcp.simulator import footfall
from edgemcp.simulator.app import App, Package
from edgemcp.simulator.footfall import USUAL_BINS, Bin, Export, SelectorCgi
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.wire import Handler, Routes, html_reply

Options = Mapping[str, str]

_DOOR, _TILLS = "Main door", "Tills, ground floor"
_LINES = {"left": 20, "right": 600, "top": 160, "bottom": 420, "yfirst": 160, "ylast": 300, "radius": 0}
_REGIONS = {1: "Till 1", 2: "Till 2", 3: "Desk"}
_LEVELS = {"High": range(5, 100), "Mid": range(2, 5), "Low": range(2)}


def _counted_minute(app: App) -> int:
    """A counter that is switched off is taken to stay as it was at midnight. Axis does not say."""
    return footfall.minute_of(footfall.wall_clock(app.device)) if app.state["Counter"]["Enabled"] == "1" else 0


class PeopleCounter(App):
    profiles = EVERYTHING
    package = Package("tvpc", "AXIS People Counter", version="4.6.1", license="Valid")

    def install(self) -> None:
        self.state = {"folder": "tvpc", "Counter": {"Enabled": "1"}}

    def app_routes(self) -> Routes:
        selectors = {
            "live-sum.json": self._live,
            "list-cnt.json": self._days,
            "cntpos.json": lambda _: {"width": 640, "height": 480} | _LINES,
            "export-csv": self._history,
            "occupancy-export-json": self._occupancy,
            "params.json": lambda _: {"Counter": self.state["Counter"]},
        }

        def under(folder: str) -> Handler:
            cgi = SelectorCgi(selectors)
            return lambda request: cgi(request) if self.state["folder"] == folder else html_reply(404, "404 Not Found")

        # Older versions answer under the second name.
        return {f"/local/{folder}/.api": under(folder) for folder in ("tvpc", "people-counter")}

    def _live(self, _: Options) -> object:
        minute = _counted_minute(self)
        counts = {"in": footfall.entered_by(minute), "out": footfall.left_by(minute)}
        return footfall.identity(self.device, _DOOR) | counts

    def _days(self, _: Options) -> object:
        days = [f"{day:%Y%m%d}" for day in footfall.stored_days(self.device)]
        return {"timestamp": footfall.identity(self.device, _DOOR)["timestamp"], "days": days}

    def _history(self, options: Options) -> object:
        columns = ("Counter name", "Pedestrians coming in", "Pedestrians going out")
        return Export.of(self.device, _DOOR, options, USUAL_BINS).as_csv(columns, lambda at: (at.entered, at.left))

    def _occupancy(self, options: Options) -> object:
        if "res" not in options or not (options.get("date") == "all" or options.get("date", "").isdigit()):
            raise ValueError("one date and res are required")

        def values(period: Bin) -> list[int]:
            end = period.minutes.stop
            inside = footfall.inside_at(end)
            return [inside, 30 if inside else 0, footfall.entered_by(end), footfall.left_by(end)]

        types = {"Occupancy": 64, "Average Time": 64, "Total In": 66, "Total Out": 67}
        return Export.of(self.device, _DOOR, options, ("1m", *USUAL_BINS)).as_json(types, values)


class QueueMonitor(App):
    profiles = EVERYTHING
    package = Package("queue", "AXIS Queue Monitor", version="3.0.20", license="Valid")

    def install(self) -> None:
        upload = {"Enabled": "0", "Password": "sim-upload-password", "Key": "sim-upload-key"}
        self.state = {"Counter": {"Enabled": "1", "Name": _TILLS}, "WebReportUpload": upload}

    def app_routes(self) -> Routes:
        selectors = {
            "live-sum-people.json": self._live,
            "params.json": lambda _: self.state,
            "export-csv-minutes": self._minutes,
            "export-csv-people": self._people,
        }
        return {"/local/queue/.api": SelectorCgi(selectors)}

    def _live(self, _: Options) -> object:
        minute, reply = _counted_minute(self), footfall.identity(self.device, _TILLS)
        for region, name in _REGIONS.items():
            reply |= {f"region{region}name": name, f"region{region}people": _queuing(region, minute)}
        return reply

    def _minutes(self, options: Options) -> object:
        columns = {f"Region{region} {level}": (region, _LEVELS[level]) for region in _REGIONS for level in _LEVELS}
        return Export.of(self.device, _TILLS, options, None).as_csv(
            ["Name", *columns],
            lambda at: [sum(_queuing(region, m) in sizes for m in at.minutes) for region, sizes in columns.values()],
        )

    def _people(self, options: Options) -> object:
        return Export.of(self.device, _TILLS, options, None).as_csv(
            ["Name", *(f"People in Region{region}" for region in _REGIONS)],
            lambda at: [sum(_queuing(region, m) for m in at.minutes) // (len(at.minutes) or 1) for region in _REGIONS],
        )


def _queuing(region: int, minute: int) -> int:
    return footfall.inside_at(minute) // region**2


class DemographicIdentifier(App):
    profiles = EVERYTHING
    package = Package("demographics", "AXIS Demographic Identifier", version="3.12.1", license="Valid")

    def app_routes(self) -> Routes:
        selectors = {
            "tracks-live.json": _live_tracks,
            "tracks-ended.json": _ended_tracks,
            "tracks-live-and-ended.json": lambda options: _live_tracks(options) | _ended_tracks(options),
            "export-json": self._statistics,
        }
        return {"/local/demographics/.api": SelectorCgi(selectors)}

    def _statistics(self, options: Options) -> object:
        """Axis says only that this is JSON, so the layout is People Counter's."""
        export = Export.of(self.device, _DOOR, options, USUAL_BINS)
        return export.as_json({"Female": 1, "Male": 2}, lambda at: [at.entered // 2, at.entered - at.entered // 2])


def _track(end: float, gender: int, age: int) -> dict[str, float]:
    return {"time_start": end - 3.25, "time_end": end, "gender_average": gender, "age_average": age} | {
        "boxsize_average": 150
    }


def _live_tracks(_: Options) -> dict[str, object]:
    # One of Axis's samples has 260 as a gender.
    return {
        "live": {"tracks": [_track(time.time(), -1, 34) | {"gender_last": 260, "age_last": 36, "boxsize_last": 155}]}
    }


def _ended_tracks(options: Options) -> dict[str, object]:
    now, seconds = time.time(), int(options.get("time", "900"))
    seen = ((2000, -1, 61), (600, -1, 27), (45, 1, 52))
    tracks = [_track(now - ago, gender, age) for ago, gender, age in seen if ago <= seconds]
    return {"ended": {"time_start": now - seconds, "time_end": now, "tracks": tracks}}
