"""The counting API of the AXIS P8815-2 3D People Counter."""

import re
from collections.abc import Callable, Collection
from datetime import datetime, time, timedelta

from aiohttp import web

from edgemcp.simulator import footfall
from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.device import Api
from edgemcp.simulator.footfall import Bin
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.wire import Request, Routes

_LENGTHS = {"minute": 1, "hour": 60, "day": 1440}


class Counter3d(Api):
    profiles = EVERYTHING

    def routes(self) -> Routes:
        return {
            "/a3dpc/api/occupancy": self._live,
            "/a3dpc/api/export/json": lambda request: self._export(
                request, _LENGTHS, lambda at: {"in": at.entered, "out": at.left}
            ),
            "/a3dpc/api/export_occupancy/json": lambda request: self._export(
                request, ("hour", "day"), lambda at: {"peak": at.peak}
            ),
        }

    def _live(self, _: Request) -> web.Response:
        now = self.device.api(Clock).local(self.device.now())
        minute = footfall.minute_of(now)
        return web.json_response(
            {
                "occupancy": footfall.inside_at(minute),
                "serial": ":".join(re.findall("..", self.device.profile.serial.lower())),
                "timestamp": now.isoformat(timespec="seconds"),
                "total_in": footfall.entered_by(minute),
                "total_out": footfall.left_by(minute),
            }
        )

    def _export(
        self, request: Request, resolutions: Collection[str], values: Callable[[Bin], dict[str, int]]
    ) -> web.Response:
        start, end = (self._moment(request.query.get(name, "")) for name in ("start", "end"))
        resolution = request.query.get("resolution", "")
        if not (start and end and resolution in resolutions):
            fields = {"start": start, "end": end, "resolution": resolution in resolutions}
            errors = [{"field": field, "reason": "Invalid value"} for field, is_good in fields.items() if not is_good]
            return web.json_response({"error": {"message": "Validation failed", "error": errors}}, status=400)
        bins = footfall.bins(self.device, footfall.stored_days(self.device), _LENGTHS[resolution])
        rows = [{"start": str(at.start), "end": str(at.stop)} | values(at) for at in bins if start <= at.start < end]
        return web.json_response({"data": rows})

    def _moment(self, text: str) -> datetime | None:
        now = footfall.wall_clock(self.device)
        today = datetime.combine(now, time())
        try:
            if re.fullmatch(r"\d{8}", text):
                return datetime.fromisoformat(text)
        except ValueError:
            return None
        return {"now": now, "today": today, "yesterday": today - timedelta(days=1)}.get(text)
