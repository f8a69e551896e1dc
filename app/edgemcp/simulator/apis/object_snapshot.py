"""The two REST APIs for cropped pictures of objects. Whether a camera links them is not known; here they are apart."""

from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.rest import Operations, RestApi


class BestSnapshot(RestApi):
    rest_id = "best-snapshot"

    def install(self) -> None:
        self.state = {"enabled": False, "margin": False}

    def operations(self) -> Operations:
        return {
            "PATCH ": lambda body: self._set(body.object("data")),
            "PATCH *": lambda body, name: self._set(Params({name: body.values["data"]}, body.codes)),
        }

    def _set(self, data: Params) -> None:
        for name in data.values.keys() - self.state.keys():
            raise data.invalid(name)
        self.state |= {name: data.get(name, bool) for name in data.values}


class ObjectSnapshot(BestSnapshot):
    profiles = EVERYTHING
    rest_id = "object-snapshot"
