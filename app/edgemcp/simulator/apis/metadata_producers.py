"""analyticsmetadataconfig.cgi."""

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import ErrorCodes, JsonCgi, Params
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.wire import Routes

_CODES = ErrorCodes(version=2000, bad_json=2001, method=2005, missing=2003, invalid=2004)
_PRODUCERS = {"AnalyticsSceneDescription": "Analytics Scene Description", "VideoMotionTracker": "Motion tracker"}
_FRAME = (
    '<tt:Frame UtcTime="2026-03-02T09:14:07Z" Source="{}"><tt:Object ObjectId="1"><tt:Appearance><tt:Shape>'
    '<tt:BoundingBox left="-0.6" top="0.6" right="-0.2" bottom="0.2"/></tt:Shape></tt:Appearance></tt:Object>'
    "</tt:Frame>"
)


class MetadataProducers(Api):
    profiles = MODERN
    discovery = {"analytics-metadata-config": "1.0"}

    def install(self) -> None:
        channels = range(1, len(self.device.profile.views) + 1)
        self.state = {name: dict.fromkeys(channels, name == "VideoMotionTracker") for name in _PRODUCERS}

    def routes(self) -> Routes:
        methods = {"listProducers": self._list, "setEnabledProducers": self._set, "getSupportedMetadata": self._samples}
        return {"/axis-cgi/analyticsmetadataconfig.cgi": JsonCgi("1.0", _CODES, methods)}

    def _asked(self, params: Params) -> list[str]:
        """Unknown names are left out without a word."""
        return [name for name in self.state if "producers" not in params or name in params.get("producers", list)]

    def _list(self, params: Params) -> object:
        return {
            "producers": [
                {
                    "name": name,
                    "niceName": _PRODUCERS[name],
                    "videochannels": [{"channel": number, "enabled": on} for number, on in self.state[name].items()],
                }
                for name in self._asked(params)
            ]
        }

    def _samples(self, params: Params) -> object:
        return {"producers": [{"name": name, "sampleFrameXML": _FRAME.format(name)} for name in self._asked(params)]}

    def _set(self, params: Params) -> object:
        state = {name: dict(channels) for name, channels in self.state.items()}
        for producer in params.objects("producers"):
            channels = state[producer.get("name", str, among=state)]
            for item in producer.objects("videochannels"):
                channels[item.get("channel", int, among=channels)] = item.get("enabled", bool)
        self.state = state
        return {}
