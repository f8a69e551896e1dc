"""/config/discover, which lists the REST APIs."""

from aiohttp import web

from edgemcp.simulator.device import Api
from edgemcp.simulator.json_cgi import CgiError
from edgemcp.simulator.profiles import MODERN
from edgemcp.simulator.rest import NO_RESOURCE, RestApi, failure
from edgemcp.simulator.wire import Routes


class ConfigDiscovery(Api):
    profiles = MODERN
    discovery = {"device-config": "1.0"}

    def routes(self) -> Routes:
        return {
            "/config/discover": lambda _: web.json_response({"framework_version": "1.1.0", "apis": self._apis()}),
            "/config/discover/apis": lambda _: web.json_response(self._apis()),
            "/config/rest/*": lambda _: failure(CgiError(NO_RESOURCE, "Resource not found: no such API")),
        }

    def _apis(self) -> dict[str, dict[str, object]]:
        apis: dict[str, dict[str, object]] = {}
        for api in self.device.apis.values():
            if isinstance(api, RestApi):
                state = "beta" if api.base.endswith("beta") else "released"
                entry = {"state": state, "version": f"{api.major}.0.0", "rest_api": api.base}
                apis.setdefault(api.rest_id, {})[f"v{api.major}"] = entry
        return apis
