"""The simulated camera's state: its parameters and its APIs."""

import copy
import importlib
import pkgutil
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any, ClassVar, TypeVar, cast

from edgemcp.simulator import apis
from edgemcp.simulator.parameters import ParameterTree
from edgemcp.simulator.profiles import ALL, Profile
from edgemcp.simulator.wire import Handler, Routes

_FRESH_CLOCK_ERROR = -timedelta(days=41, hours=3, minutes=17)


class Api:
    """One API of the camera.

    All that a request can change lives in `state` or in the device's parameters, as plain data, so that a write can
    be acknowledged and then undone.
    """

    profiles: ClassVar[frozenset[str]] = ALL
    discovery: ClassVar[Mapping[str, str]] = {}
    """What API discovery lists for it: version by id."""
    state: Any = None

    def __init__(self, device: "Device") -> None:
        self.device = device
        self.install()

    def install(self) -> None:
        """Set the factory state and define the API's parameters. Other APIs may not be there yet."""

    def routes(self) -> Routes:
        return {}


ApiT = TypeVar("ApiT", bound=Api)


@cache
def _api_classes() -> list[type[Api]]:
    modules = [
        importlib.import_module(found.name) for found in pkgutil.walk_packages(apis.__path__, apis.__name__ + ".")
    ]
    return [
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type) and issubclass(member, Api) and member.__module__ == module.__name__
    ]


class Device:
    def __init__(self, profile: Profile, *, speed: float = 1.0, reboot_seconds: float = 0.0) -> None:
        self.profile = profile
        self.speed = speed
        """How much faster than real ones the motors run; tests raise it."""
        self.reboot_seconds = reboot_seconds
        self.boot_id = str(uuid.uuid4())
        self.booted_at = time.monotonic()
        self.clock_error = _FRESH_CLOCK_ERROR if profile.is_factory_fresh else timedelta()
        """How far its clock is ahead of the host's."""
        self.factory_default()

    def now(self) -> datetime:
        return datetime.now(UTC) + self.clock_error

    def step_clock(self, seconds: float) -> None:
        """Moves the clock at once, as NTP does. Connections stay open, and nothing announces it."""
        self.clock_error += timedelta(seconds=seconds)

    def set_clock(self, moment: datetime | None = None) -> None:
        """Steps the clock to this moment, or back to the host's time."""
        self.clock_error = moment - datetime.now(UTC) if moment else timedelta()

    def factory_default(self) -> None:
        self.parameters = ParameterTree()
        self.apis = {kind: kind(self) for kind in _api_classes() if self.profile.name in kind.profiles}
        self._routes = {path: handler for api in self.apis.values() for path, handler in api.routes().items()}

    def reboot(self) -> None:
        self.boot_id = str(uuid.uuid4())
        self.booted_at = time.monotonic() + self.reboot_seconds

    @property
    def is_up(self) -> bool:
        return time.monotonic() >= self.booted_at

    def has(self, kind: type[Api]) -> bool:
        return kind in self.apis

    def api(self, kind: type[ApiT]) -> ApiT:
        return cast("ApiT", self.apis[kind])

    def remove_api(self, kind: type[Api]) -> None:
        """Takes an API away until the next factory default, as on firmware that lacks it."""
        for path in self.apis.pop(kind).routes():
            del self._routes[path]

    def handler(self, path: str) -> Handler | None:
        if path in self._routes:
            return self._routes[path]
        prefixes = [route for route in self._routes if route.endswith("*") and path.startswith(route[:-1])]
        return self._routes[max(prefixes, key=len)] if prefixes else None

    @contextmanager
    def forgetting(self) -> Iterator[None]:
        """Undo whatever the block changes."""
        definitions, values = dict(self.parameters.definitions), dict(self.parameters.values)
        states = {api: copy.deepcopy(api.state) for api in self.apis.values()}
        clock_error = self.clock_error
        yield
        self.clock_error = clock_error
        self.parameters.definitions, self.parameters.values = definitions, values
        for api, state in states.items():
            api.state = state
