"""The REST API that converts points, for a level pinhole camera above flat ground."""

from edgemcp.simulator.json_cgi import Params
from edgemcp.simulator.profiles import EVERYTHING
from edgemcp.simulator.rest import Operations, RestApi

_IMAGE, _GROUND = "cameraImage@1", "deviceCentricCartesian"
_DIMENSIONS = {_IMAGE: 2, _GROUND: 3}
_HEIGHT = 4.0
_HORIZON = 0.25


def _to_ground(x: float, y: float) -> list[list[float]]:
    if y <= _HORIZON:
        return []
    distance = _HEIGHT / (y - _HORIZON)
    return [[(x - 0.5) * distance, distance, 0.0]]


def _to_image(x: float, y: float, z: float) -> list[list[float]]:
    point = [0.5 + x / y, _HORIZON + (_HEIGHT - z) / y] if y > 0 else None
    return [point] if point and all(0 <= value <= 1 for value in point) else []


def _instance(name: str) -> str:
    return _IMAGE if name == "cameraImage" else name


class CoordinateConversion(RestApi):
    profiles = EVERYTHING
    rest_id = "coordinate-conversion"
    item_keys = ("name",)
    wraps_points = False
    """Whether each point must be in a list of its own, as in Axis's example and against its type definition."""

    def install(self) -> None:
        self.state = {"spaces": [{"name": name} for name in _DIMENSIONS]}

    def operations(self) -> Operations:
        return {"POST spaces/*/convert": self._convert}

    def _convert(self, body: Params, name: str) -> object:
        source, data = self.item("spaces", _instance(name))["name"], body.object("data")
        destination, points = _instance(data.get("destination", str)), data.get("points", list)
        if destination not in _DIMENSIONS:
            raise data.invalid("destination")
        if self.wraps_points:
            points = [point[0] if isinstance(point, list) and point else None for point in points]
        if len(points) > 1000 or not all(_is_point(point, _DIMENSIONS[source]) for point in points):
            raise data.invalid("points")
        if source == destination:
            return {"points": [[point] for point in points]}
        return {"points": [_to_ground(*point) if source == _IMAGE else _to_image(*point) for point in points]}


def _is_point(point: object, dimensions: int) -> bool:
    return isinstance(point, list) and len(point) == dimensions and all(type(value) in (int, float) for value in point)
