"""What com/ptz.cgi answers to `query=` and `info=1`."""

from collections.abc import Mapping

from aiohttp import web

from edgemcp.simulator.apis.ptz import STEPS, TOP_SPEED, Head, Ptz
from edgemcp.simulator.lens import Aim
from edgemcp.simulator.ptz_request import Arguments
from edgemcp.simulator.wire import text_reply

MOVES = ("home", "up", "down", "left", "right", "upleft", "upright", "downleft", "downright", "stop")
_QUERIES = (
    "speed",
    "position",
    "limits",
    "presetposcam",
    "presetposcamdata",
    "presetposall",
    "attributes",
    "auxiliary",
)
_FOR_ALL_CHANNELS = ("presetposcam", "presetposcamdata", "attributes")


def answer(ptz: Ptz, args: Arguments) -> web.Response:
    channels = ptz.channels(args, allow_all=args.text("query") in _FOR_ALL_CHANNELS)
    query = args.text("query", among=_QUERIES)
    as_json = "format" in args and bool(args.text("format", among=("json",)))
    if query.startswith("presetpos"):
        return _presets(ptz, query, list(ptz.state) if query == "presetposall" else channels, as_json)
    if query == "attributes":
        return _attributes(ptz, args, channels, as_json)
    channel = channels[0]
    if query == "auxiliary":
        return web.json_response({f"Camera {channel}": {}}) if as_json else text_reply("")
    if query == "speed":
        return text_reply(_lines({"speed": ptz.state[channel].speed}))
    return text_reply(_lines(_position(ptz.state[channel]) if query == "position" else _limits(ptz, channel)))


def info(head: Head) -> web.Response:
    size = ["   imagewidth=[n]", "   imageheight=[n]"]
    stepped = [axis for axis in head.motors if axis not in ("pan", "tilt")]
    lines = [
        *("Available commands", ":", "{camera=[n]}", "whoami=yes"),
        *("center=[x],[y]", *size, "areazoom=[x],[y],[z]", *size),
        *(f"move={{ {' | '.join(MOVES)} }}", "pan=[abspos]", "tilt=[abspos]"),
        *(f"{axis}=[n]" for axis in stepped),
        *(f"r{axis}=[offset]" for axis in head.motors),
        *(f"{switch}={{ on | off }}" for switch in head.switches),
        *(["ircutfilter={ on | off | auto }"] if head.mechanical else []),
        *("continuouspantiltmove=[x-speed],[y-speed]", "   timeout=[seconds]"),
        *(f"continuous{axis}move=[speed]" for axis in stepped),
        *("gotoserverpresetname=[name]", "gotoserverpresetno=[n]", "speed=[n]"),
        *(f"query={{ {' | '.join(_QUERIES)} }}", "   format={ json }"),
    ]
    return text_reply("\n".join(lines) + "\n")


def _lines(values: Mapping[str, object]) -> str:
    return "".join(f"{key}={value}\n" for key, value in values.items())


def _reading(axis: str, position: float) -> str:
    return f"{position:z.4f}" if axis in ("pan", "tilt") else str(round(position))


def _position(head: Head) -> dict[str, str]:
    readings = {axis: _reading(axis, motor.position) for axis, motor in head.motors.items()}
    return readings | {switch: state for switch, state in head.switches.items() if switch.startswith("auto")}


def _limits(ptz: Ptz, channel: int) -> dict[str, int]:
    head, limits = ptz.state[channel], {}
    for axis in head.motors:
        limits[f"Min{axis.title()}"], limits[f"Max{axis.title()}"] = ptz.limits(axis, channel)
    widest = (head.origin or Aim()).magnification
    for key, magnification in (("MinFieldAngle", widest * head.max_magnification), ("MaxFieldAngle", widest)):
        limits[key] = round(10 * Aim(magnification=magnification).field_angle)
    return limits


def _presets(ptz: Ptz, query: str, channels: list[int], as_json: bool) -> web.Response:
    entries: dict[int, list[str]] = {channel: [] for channel in channels}
    for channel in channels:
        # Cameras do not list them in order of number.
        for number, (name, position) in reversed(ptz.presets(channel).items()):
            data = "".join(f":{axis}={_reading(axis, at)}" for axis, at in position._asdict().items())
            entries[channel].append(f"presetposno{number}={name}{data if query == 'presetposcamdata' else ''}")
    if as_json:
        return web.json_response({f"Camera {channel}": {"presets": lines} for channel, lines in entries.items()})
    text = "".join(
        f"{line}\n" for channel, lines in entries.items() for line in (f"Preset Positions for camera {channel}", *lines)
    )
    encoding = ptz.device.parameters["PTZ.ResponseEncoding"] if max(text) <= "\xff" else "utf-8"
    return web.Response(body=text.encode(encoding), content_type="text/plain")


def _attributes(ptz: Ptz, args: Arguments, channels: list[int], as_json: bool) -> web.Response:
    group = args.text("group", among=("zoom", "focus", "speed", "speeddry")) if "group" in args else None
    found = {channel: _attributes_of(ptz.state[channel], group) for channel in channels}
    if as_json:
        return web.json_response({f"Camera {channel}": attributes for channel, attributes in found.items()})
    return text_reply(
        "".join(
            f"Attributes for camera {channel}\n" + _lines({key: _plain(value) for key, value in attributes.items()})
            for channel, attributes in found.items()
        )
    )


def _attributes_of(head: Head, group: str | None) -> dict[str, str | list[dict[str, str]]]:
    attributes: dict[str, str | list[dict[str, str]]] = {}
    if group in (None, "zoom"):
        attributes["maxOpticalZoomMag" if head.mechanical else "maxDigitalZoomMag"] = str(head.max_magnification)
        attributes["zoomSteps"] = [{"value": str(step), "zoom": f"{head.magnification(step):g}"} for step in STEPS]
    if group in (None, "speed"):
        attributes["speeds"] = [{"value": str(value), "speed": f"{TOP_SPEED * value / 100:g}"} for value in (1, 100)]
    return attributes


def _plain(attribute: str | list[dict[str, str]]) -> str:
    if isinstance(attribute, str):
        return attribute
    return ",".join("|".join(f"{key}={value}" for key, value in entry.items()) for entry in attribute)
