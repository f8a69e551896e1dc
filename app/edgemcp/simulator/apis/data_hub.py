"""The Device Data Hub over WebSocket, with object tracks as its one topic. The reply to `subscribe` is made up."""

import uuid
from datetime import UTC, datetime, timedelta
from typing import Any

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError, Params
from edgemcp.simulator.json_rpc import RPC_CODES, RpcConversation
from edgemcp.simulator.profiles import EVERYTHING

TRACKS = "com.axis.scene.object_track.v1"
_BOX = {"left": 0.1, "top": 0.3, "right": 0.2, "bottom": 0.7}


class DataHub(Api):
    """Its path is routed with the PTZ socket's."""

    profiles = EVERYTHING
    discovery = {"datahub-streaming-over-websocket": "1.0"}

    def install(self) -> None:
        self.state = {"topics": [TRACKS]}
        self.clients: set[HubClient] = set()

    def finish_track(
        self,
        kind: str = "Human",
        colour: str | None = None,
        *,
        seconds: float = 6,
        end: datetime | None = None,
        channel: int = 1,
    ) -> None:
        """An object leaves the scene. A human's colour is that of the upper clothing."""
        end = (end or datetime.now(UTC)).astimezone(UTC)
        times = {"start_time": _text(end - timedelta(seconds=seconds)), "end_time": _text(end), "duration": seconds}
        best: dict[str, Any] = {"type": kind, "score": 0.9}
        if colour:
            best["upper_clothing_colors" if kind == "Human" else "colors"] = [{"name": colour, "score": 0.7}]
        path = [{"timestamp": times["start_time"], "bounding_box": _BOX}]
        self.publish({"id": str(uuid.uuid4()), "channel_id": channel, **times, "classes": [best], "path": path})

    def publish(self, track: dict[str, Any]) -> None:
        sample = {
            "topic": TRACKS,
            "instance": {"channel_id": track.get("channel_id")},
            "timestamp": _text(datetime.now(UTC)),
            "isHistorical": False,
            "data": track,
        }
        for client in self.clients:
            for name in client.track_subscriptions:
                params = {"subscriptionId": name} | sample
                client.post({"jsonrpc": "2.0", "method": "data-hub_v1:topicSample", "params": params})


class HubClient(RpcConversation):
    def __init__(self, hub: DataHub) -> None:
        super().__init__()
        self._hub = hub
        self.track_subscriptions: list[str] = []

    def run(self, asked: dict[str, Any]) -> object:
        if asked.get("method") == "data-hub_v1:listTopics":
            return {"topics": [{"name": name} for name in self._hub.state["topics"]]}
        if asked.get("method") != "data-hub_v1:subscribe":
            raise CgiError(RPC_CODES.method, "Method not found")
        params = Params(asked, RPC_CODES).object("params")
        if len(filters := params.objects("filters")) != 1:
            raise params.invalid("filters")
        name = params.values.get("subscriptionId") or str(uuid.uuid4())
        if TRACKS in filters[0].get("topics", list):
            self.track_subscriptions.append(name)
            self._hub.clients.add(self)
        return {"subscriptionId": name}

    def end(self) -> None:
        self._hub.clients.discard(self)


def _text(moment: datetime) -> str:
    return f"{moment:%Y-%m-%dT%H:%M:%S.%fZ}"
