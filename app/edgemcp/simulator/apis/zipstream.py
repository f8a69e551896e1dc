"""zipstream/*.cgi. Its state is the Image.I#.MPEG.Z* parameters."""

from collections.abc import Callable
from functools import partial
from xml.etree.ElementTree import Element

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError
from edgemcp.simulator.parameters import choice, constant, integer
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Request, Routes, element, xml_reply

_MAX_LEVELS = {"classic": 1, "storage": 2, "networkloadbalancing": 1}
_PARAMETERS = {
    "ZStrength": choice("10", "off 10 20 30 40 50"),
    "ZGopMode": choice("fixed", "fixed dynamic"),
    "ZMaxGopLength": integer(300, 1, 1023),
    "ZFpsMode": choice("fixed", "fixed dynamic"),
    "ZMinFps": integer(0, 0, 60),
    "ZProfile": choice("classic", " ".join(_MAX_LEVELS)),
    "ZProfileLevel": integer(0, 0, max(_MAX_LEVELS.values())),
    "ZGradualDecodeRefresh": choice("auto", "auto off low balanced"),
}
# The parameter and the error code of each argument.
_ARGUMENTS = {
    "strength": ("ZStrength", 50),
    "gopmode": ("ZGopMode", 60),
    "maxgoplength": ("ZMaxGopLength", 70),
    "fpsmode": ("ZFpsMode", 80),
    "minfps": ("ZMinFps", 90),
    "profile": ("ZProfile", 10),
    "level": ("ZProfileLevel", 10),
    "gradualdecoderefresh": ("ZGradualDecodeRefresh", 10),
}
_STATUS = ("Strength", "GopMode", "MaxGopLength", "FpsMode", "MinFps", "Profile", "ProfileLevel")
_Call = Callable[[dict[str, str]], Element]


class ZipstreamParameters(Api):
    def install(self) -> None:
        for index in range(len(self.device.profile.views)):
            self.device.parameters.define(f"Image.I{index}.MPEG", _PARAMETERS)


class Zipstream(Api):
    profiles = MODERN
    discovery = {"zipstream": "1.0"}

    def install(self) -> None:
        self.device.parameters.define("Properties.ZipStream", {"ZipStream": constant("yes")})

    def routes(self) -> Routes:
        calls: dict[str, _Call] = {
            "getstatus": self._status,
            "liststrengths": lambda _: _choices("Strength"),
            "listgopmodes": lambda _: _choices("GopMode"),
            "listfpsmodes": lambda _: _choices("FpsMode"),
            "listprofiles": lambda _: _profiles(),
            "setstrength": partial(self._set, ("strength",), ()),
            "setgop": partial(self._set, ("gopmode", "maxgoplength"), ()),
            "setfpsmode": partial(self._set, ("fpsmode",), ()),
            "setminfps": partial(self._set, ("minfps",), ()),
            "setprofile": partial(self._set, ("profile",), ("level", "gradualdecoderefresh")),
        }
        return {f"/axis-cgi/zipstream/{name}.cgi": partial(_answer, call) for name, call in calls.items()}

    def _channels(self, args: dict[str, str]) -> dict[str, str]:
        """The parameter group of the channel asked for, or of all, by number."""
        groups = {str(index + 1): f"Image.I{index}.MPEG" for index in range(len(self.device.profile.views))}
        if "camera" not in args:
            return groups
        if args["camera"] not in groups:
            raise CgiError(20, "Invalid channel")
        return {args["camera"]: groups[args["camera"]]}

    def _status(self, args: dict[str, str]) -> Element:
        statuses = [
            element(
                "Status",
                element("Channel", channel),
                *(element(name, self.device.parameters[f"{group}.Z{name}"]) for name in _STATUS),
            )
            for channel, group in self._channels(args).items()
        ]
        return element("GetStatusSuccess", *statuses)

    def _set(self, one_of: tuple[str, ...], optional: tuple[str, ...], args: dict[str, str]) -> Element:
        groups = self._channels(args).values()
        if not any(name in args for name in one_of):
            raise CgiError(_ARGUMENTS[one_of[0]][1], f"Missing {one_of[0]}")
        changes = {_ARGUMENTS[name][0]: _PARAMETERS[_ARGUMENTS[name][0]].default for name in optional}
        for name in (name for name in (*one_of, *optional) if name in args):
            member, code = _ARGUMENTS[name]
            if not _PARAMETERS[member].accepts(args[name]):
                raise CgiError(code, f"Invalid {name}")
            changes[member] = args[name]
        if "ZProfile" in changes and int(changes["ZProfileLevel"]) > _MAX_LEVELS[changes["ZProfile"]]:
            raise CgiError(10, "Invalid level")
        for group in groups:
            for member, value in changes.items():
                self.device.parameters[f"{group}.{member}"] = value
        return element("GeneralSuccess")


def _answer(call: _Call, request: Request) -> web.Response:
    try:
        outcome = element("Success", call(_versioned(request.args)))
    except CgiError as error:
        failure = element("GeneralError", element("ErrorCode", str(error.code)), element("Description", str(error)))
        outcome = element("Error", failure)
    namespace = "http://www.axis.com/vapix/http_cgi/zipstream1"
    return xml_reply(element("ZipStreamResponse", outcome, SchemaVersion="1.3", xmlns=namespace))


def _versioned(args: dict[str, str]) -> dict[str, str]:
    if args.get("schemaversion") != "1":
        raise CgiError(40, "The specified version is not supported")
    return args


def _choices(name: str) -> Element:
    return element(f"List{name}sSuccess", *(element(name, value) for value in _PARAMETERS[f"Z{name}"].choices or ()))


def _profiles() -> Element:
    profiles = [
        element("Profile", element("Name", name), element("MaxLevel", str(level)))
        for name, level in _MAX_LEVELS.items()
    ]
    return element("ListProfilesSuccess", *profiles)
