"""The audio parameters, typed and sorted into streams and sources."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera
from edgemcp.vapix.parameters.param_cgi import list_parameters, members
from edgemcp.vapix.shapes import flag, misshapen, scalar

Settings = dict[str, Any]

_SWITCHES = ("Enabled", "AudioSupport", "MicrophonePower", "MicrophoneBalanced", "SpeakerAmp")


@dataclass(frozen=True)
class Audio:
    overall: Settings
    streams: dict[int, Settings]
    sources: dict[int, Settings]
    properties: dict[str, str]
    are_sources_on: bool
    """The switch for all sources, which only some cameras have."""

    def stream(self, index: int) -> Settings:
        return _entry(self.streams, index, "stream")

    def source(self, index: int) -> Settings:
        return _entry(self.sources, index, "source")

    def has(self, source: int, side: str) -> bool | None:
        """Whether a source has an `Input` or `Output`; None where the camera does not say."""
        name = f"Source.A{source}.{side}"
        return flag(self.properties[name], name) if name in self.properties else None

    def why_silent(self, index: int) -> list[str]:
        """The settings that keep a stream from carrying the microphone's sound."""
        stream = self.stream(index)
        source = self.sources.get(stream["Source"], {})
        obstacles = {
            "the stream is not enabled": not stream["Enabled"],
            "its source does not exist": not source,
            "its source is switched off (AudioSupport)": source.get("AudioSupport") is False,
            "all sources are switched off (AudioSource.AudioSupport)": not self.are_sources_on,
            "its source has no input": self.has(stream["Source"], "Input") is False,
            "the input is muted": _is_muted(source),
            "the duplex mode is post, speaker only": self.overall.get("DuplexMode") == "post",
        }
        return [reason for reason, applies in obstacles.items() if applies]


def _is_muted(source: Settings) -> bool:
    """A channel's own gain wins over that of its source, unless it is `inherit`."""
    channels = [gain for name, gain in source.items() if re.fullmatch(r"Channel\.C\d+\.InputGain", name)]
    gains = [source.get("InputGain") if gain == "inherit" else gain for gain in channels or ["inherit"]]
    return all(gain == "mute" for gain in gains)


def typed(name: str, text: str) -> Any:
    return flag(text, name) if name in _SWITCHES else text if name == "Name" else scalar(text)


async def find_audio(camera: Camera) -> Audio | None:
    """None if the camera says that it has no audio."""
    listing = await list_parameters(camera, "Audio", "AudioSource", "Properties.Audio")
    properties = members(listing.values, "Properties.Audio")
    if not listing.values or not flag(properties.get("Audio", "yes"), "Properties.Audio.Audio"):
        return None
    if absent := [group for group in listing.missing if group != "Properties.Audio"]:
        raise EdgeError(Code.NOT_SUPPORTED, f"The camera has no parameter {', '.join(absent)}.")
    overall = {name: typed(name, text) for name, text in members(listing.values, "Audio").items() if "." not in name}
    streams, sources = (_numbered(listing.values, group) for group in ("Audio", "AudioSource"))
    are_sources_on = flag(listing.values.get("AudioSource.AudioSupport", "yes"), "AudioSource.AudioSupport")
    audio = Audio(overall, streams, sources, properties, are_sources_on)
    if not all(stream.keys() >= {"Enabled", "Source"} for stream in audio.streams.values()):
        raise misshapen("an audio stream lacks Enabled or Source")
    return audio


async def read_audio(camera: Camera) -> Audio:
    if audio := await find_audio(camera):
        return audio
    raise EdgeError(Code.NOT_SUPPORTED, "This camera has no audio.")


def _numbered(values: Mapping[str, str], group: str) -> dict[int, Settings]:
    entries: dict[int, Settings] = {}
    for name, text in members(values, group).items():
        if match := re.fullmatch(r"A(\d+)\.(.+)", name):
            entries.setdefault(int(match[1]), {})[match[2]] = typed(match[2], text)
    return dict(sorted(entries.items()))


def _entry(entries: dict[int, Settings], index: int, what: str) -> Settings:
    if index not in entries:
        raise EdgeError(Code.NOT_FOUND, f"There is no audio {what} {index}.", candidates=list(entries))
    return entries[index]
