"""time.cgi, its REST successor, date.cgi of old firmware, and the Time parameters."""

from datetime import datetime, timedelta, timezone
from email.utils import format_datetime
from zoneinfo import ZoneInfo, available_timezones

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import NETWORK_CODES, JsonCgi, Params
from edgemcp.simulator.parameters import choice, constant, yes_no
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.rest import RestApi
from edgemcp.simulator.wire import Request, Routes, text_reply


class Clock(Api):
    discovery = {"time-service": "1.1"}

    def install(self) -> None:
        is_fresh = self.device.profile.is_factory_fresh
        self.state = {"zone": "UTC" if is_fresh else "Europe/Stockholm"}
        members = {
            "DST.Enabled": yes_no("yes"),
            "ObtainFromDHCP": yes_no("no"),
            "POSIXTimeZone": constant("UTC0" if is_fresh else "CET-1CEST,M3.5.0,M10.5.0/3"),
            "SyncSource": choice("NTP", "PC NTP None"),
        }
        self.device.parameters.define("Time", members)

    def routes(self) -> Routes:
        if self.device.profile.is_legacy:
            return {"/axis-cgi/date.cgi": self._date}
        methods = {"getDateTimeInfo": self._info, "getAll": self._all}
        return {"/axis-cgi/time.cgi": JsonCgi("1.1", NETWORK_CODES, methods)}

    def local(self, moment: datetime) -> datetime:
        """The moment in the camera's time zone."""
        local = moment.astimezone(ZoneInfo(self.state["zone"]))
        if self.device.parameters["Time.DST.Enabled"] == "yes":
            return local
        return local.astimezone(timezone((local.utcoffset() or timedelta()) - (local.dst() or timedelta())))

    def _date(self, request: Request) -> web.Response:
        if request.args.get("action") != "get":
            return text_reply("Request failed: Invalid action\n")
        now = self.device.now()
        reply = text_reply(f"{self.local(now):%b %d, %Y %H:%M:%S}\n")
        reply.headers["Date"] = format_datetime(now, usegmt=True)
        return reply

    def _info(self, _: Params) -> dict[str, object]:
        now = self.device.now()
        return {
            "dateTime": f"{now:%Y-%m-%dT%H:%M:%SZ}",
            "localDateTime": self.local(now).isoformat(timespec="seconds"),
            "maxYearSupported": 2069,
            **({"timeZone": self.state["zone"]} if self.device.profile.name in MODERN else {}),
            "posixTimeZone": self.device.parameters["Time.POSIXTimeZone"],
            "dstEnabled": self.device.parameters["Time.DST.Enabled"] == "yes",
        }

    def _all(self, params: Params) -> object:
        return self._info(params) | {"timeZones": sorted(available_timezones())}


class RestClock(RestApi):
    rest_id = "time"
    major = 2

    def tree(self) -> object:
        clock, now = self.device.api(Clock), self.device.now()
        zone, posix = clock.state["zone"], self.device.parameters["Time.POSIXTimeZone"]
        return {
            "time": {
                "dateTime": f"{now:%Y-%m-%dT%H:%M:%SZ}",
                "localDateTime": clock.local(now).isoformat(timespec="seconds"),
                "maxSupportedYear": 2069,
            },
            "timeZone": {
                "activeTimeZone": zone,
                "dhcp": {"enabled": False, "timeZone": None},
                "iana": {"timeZone": zone, "posixTimeZone": posix},
                "posix": {"timeZone": posix, "dstEnabled": self.device.parameters["Time.DST.Enabled"] == "yes"},
            },
        }
