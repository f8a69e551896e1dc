"""time.cgi, its REST successor, date.cgi of old firmware, and the Time parameters."""

import re
from datetime import datetime, timedelta, timezone
from email.utils import format_datetime

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import NETWORK_CODES, CgiError, JsonCgi, Params
from edgemcp.simulator.parameters import choice, constant, yes_no
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.rest import Operations, RestApi
from edgemcp.simulator.wire import Request, Routes, text_reply
from edgemcp.simulator.zones import iana_names, posix_rule, rules_of

_DHCP_ZONE = "Europe/Prague"
_BAD_ZONE = 2002


class Clock(Api):
    discovery = {"time-service": "1.1"}

    def install(self) -> None:
        is_fresh = self.device.profile.is_factory_fresh
        self.state = {"zone": "UTC" if is_fresh else "Europe/Stockholm"}
        self.state["kind"] = "iana" if self.device.profile.name in MODERN else "posix"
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
        methods = {
            "getDateTimeInfo": self._info,
            "getAll": self._all,
            "resetTimeZone": self.use_dhcp_zone,
            "setDateTime": self._set_date_time,
            "setTimeZone": self._set_zone,
            "setPosixTimeZone": self._set_posix,
        }
        return {"/axis-cgi/time.cgi": JsonCgi("1.1", NETWORK_CODES, methods)}

    def local(self, moment: datetime) -> datetime:
        """The moment in the camera's time zone."""
        local = moment.astimezone(rules_of(self.state["zone"]))
        if self.device.parameters["Time.DST.Enabled"] == "yes":
            return local
        return local.astimezone(timezone((local.utcoffset() or timedelta()) - (local.dst() or timedelta())))

    def set_clock(self, params: Params, name: str) -> None:
        text = params.get(name, str)
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise params.invalid(name) from None
        if not re.fullmatch(r"[\d-]{10}T[\d:]{8}Z", text) or not 1970 <= moment.year <= 2069:
            raise params.invalid(name)
        self.device.set_clock(moment)

    def use_iana_zone(self, name: str, kind: str = "iana") -> None:
        self._store_zone(kind, name, posix_rule(name), has_dst=True)

    def use_dhcp_zone(self, _: Params) -> object:
        self.use_iana_zone(_DHCP_ZONE, "dhcp")
        return {}

    def use_posix_zone(self, params: Params, rule_name: str, dst_name: str) -> None:
        rule, has_dst = params.get(rule_name, str), params.get(dst_name, bool)
        try:
            rules_of(rule)
        except ValueError:
            raise params.invalid(rule_name) from None
        self._store_zone("posix", rule, rule, has_dst=has_dst)

    def _store_zone(self, kind: str, zone: str, rule: str, *, has_dst: bool) -> None:
        self.state |= {"kind": kind, "zone": zone}
        self.device.parameters["Time.POSIXTimeZone"] = rule
        self.device.parameters["Time.DST.Enabled"] = "yes" if has_dst else "no"

    def _set_date_time(self, params: Params) -> object:
        self.set_clock(params, "dateTime")
        return params.values

    def _set_zone(self, params: Params) -> object:
        if (name := params.get("timeZone", str)) not in iana_names():
            raise CgiError(_BAD_ZONE, "Invalid time zone")
        self.use_iana_zone(name)
        return params.values

    def _set_posix(self, params: Params) -> object:
        self.use_posix_zone(params, "posixTimeZone", "enableDst")
        return {"posixTimeZone": params.values["posixTimeZone"], "dstEnabled": params.values["enableDst"]}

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
            **({"timeZone": self.state["zone"]} if self.state["kind"] != "posix" else {}),
            **({"dhcpTimeZone": _DHCP_ZONE, "dhcpTimeZoneUtilized": True} if self.state["kind"] == "dhcp" else {}),
            "posixTimeZone": self.device.parameters["Time.POSIXTimeZone"],
            "dstEnabled": self.device.parameters["Time.DST.Enabled"] == "yes",
        }

    def _all(self, params: Params) -> object:
        return self._info(params) | {"timeZones": iana_names()}


class RestClock(RestApi):
    rest_id = "time"
    major = 2

    def operations(self) -> Operations:
        clock = self.device.api(Clock)
        return {
            "PATCH time/dateTime": lambda body: clock.set_clock(body, "data"),
            "PATCH timeZone/iana/timeZone": lambda body: clock.use_iana_zone(body.get("data", str, among=iana_names())),
            "PATCH timeZone/posix": lambda body: clock.use_posix_zone(body.object("data"), "timeZone", "dstEnabled"),
            "PATCH timeZone/dhcp/enabled": self._enable_dhcp,
            "POST timeZone/iana/getTimeZoneList": lambda _: [{"timeZone": name} for name in iana_names()],
        }

    def _enable_dhcp(self, body: Params) -> None:
        body.get("data", bool, among=(True,))  # Only setting another zone switches it off.
        self.device.api(Clock).use_dhcp_zone(body)

    def tree(self) -> object:
        clock, now = self.device.api(Clock), self.device.now()
        zone, posix = clock.state["zone"], self.device.parameters["Time.POSIXTimeZone"]
        kind, has_dst = clock.state["kind"], self.device.parameters["Time.DST.Enabled"] == "yes"
        return {
            "time": {
                "dateTime": f"{now:%Y-%m-%dT%H:%M:%SZ}",
                "localDateTime": clock.local(now).isoformat(timespec="seconds"),
                "maxSupportedYear": 2069,
            },
            "timeZone": {
                "activeTimeZone": zone,
                "dhcp": {"enabled": kind == "dhcp", "timeZone": zone if kind == "dhcp" else None},
                "iana": {
                    "timeZone": zone if kind == "iana" else None,
                    "posixTimeZone": posix if kind == "iana" else None,
                },
                "posix": {"timeZone": posix if kind == "posix" else None, "dstEnabled": has_dst},
            },
        }
