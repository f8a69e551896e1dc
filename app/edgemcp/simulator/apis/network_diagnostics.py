"""The REST API for TCP retransmission statistics."""

from datetime import UTC, datetime, timedelta

from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.rest import Operations, RestApi

# Hours ago and retransmissions, oldest first.
_SAMPLES = ((60, 140), (30, 4), (20, 57), (6, 3), (1.5, 88), (0.5, 2))
_SPIKE = 50


def _amount(body: Params) -> int:
    return int(body.get("data", int, between=(0, 2**31 - 1)))


class NetworkDiagnostics(RestApi):
    profiles = EVERYTHING
    rest_id = "network-diagnostics"

    def install(self) -> None:
        self.state = {"netstats": {"samplingInterval": 60}}
        self._started = datetime.now(UTC)

    def operations(self) -> Operations:
        return {"POST netstats/tcpRetransmissions": self._total, "POST netstats/tcpRetransmissionSpikes": self._spikes}

    def _total(self, body: Params) -> int:
        hours = _amount(body)
        return sum(count for age, count in _SAMPLES if not hours or age <= hours)

    def _spikes(self, body: Params) -> object:
        spikes = [
            {"retransmissions": count, "timestamp": f"{self._started - timedelta(hours=age):%Y-%m-%dT%H:%M:%SZ}"}
            for age, count in _SAMPLES
            if count >= _SPIKE
        ]
        return spikes[-_amount(body) :]
