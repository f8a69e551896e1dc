"""streamstatus.cgi, and the discovery id of signed video, which has no CGI."""

from dataclasses import replace

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import COMMON_CODES, JsonCgi
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Routes

_CODES = replace(COMMON_CODES, statuses=dict.fromkeys(range(2100, 2105), 400))


class StreamStatus(Api):
    profiles = MODERN
    discovery = {"streamstatus": "1.0"}

    def install(self) -> None:
        recorder = {
            "id": 1,
            "direction": "outgoing",
            "state": "playing",
            "media": "video",
            "mime": "video/x-h264",
            "stream_protocol": "RTP",
            "transport_protocol": "TCP",
            "encrypted": False,
            "multicast": False,
            "path": "/axis-media/media.amp",
            "options": {"camera": "1", "streamprofile": "High"},
            "source_address": "192.0.2.10",
            "source_port": 554,
            "destination_address": "192.0.2.7",
            "destination_port": 51000,
            "user_agent": "SimRecorder/1.0",
        }
        self.state = {"streams": [] if self.device.profile.is_factory_fresh else [recorder]}

    def routes(self) -> Routes:
        return {"/axis-cgi/streamstatus.cgi": JsonCgi("1.0", _CODES, {"getAllStreams": lambda _: self.state})}


class SignedVideo(Api):
    profiles = MODERN
    discovery = {"signed-video": "1.0"}
