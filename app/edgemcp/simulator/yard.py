"""The place that the simulated camera watches, as flat faces in metres: x east, y north, z up, the lens at `EYE`.

The lens turns but never travels, so which faces it sees, and which hide which, is settled here once.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

Point = tuple[float, float, float]
Colour = tuple[int, int, int]
Span = tuple[float, float]


class Face(NamedTuple):
    colour: Colour
    corners: tuple[Point, ...]


EYE = (0.0, 0.0, 9.0)
SIGNS: dict[str, Point] = {
    "GATE": (-4, 48, 5.6),
    "LOADING BAY": (19.5, 40, 6.4),
    "PARKING": (-16, 35, 3.4),
    "CONTAINERS": (33, 2, 7),
    "OFFICE": (0, -30, 10.6),
    "WATER TOWER": (-44, -4, 17),
}

_WHITE, _YELLOW, _RED, _BLUE = (238, 238, 232), (240, 196, 48), (196, 58, 48), (46, 100, 170)
_STEEL, _GLASS, _DARK, _CONCRETE = (128, 138, 146), (62, 88, 112), (38, 40, 44), (176, 174, 166)


def direction(point: Point) -> tuple[float, float]:
    """The pan and tilt, in degrees, at which the lens faces a point."""
    x, y, z = point
    return math.degrees(math.atan2(x, y)), math.degrees(math.atan2(z - EYE[2], math.hypot(x, y)))


@cache
def faces() -> list[Face]:
    """Everything in the order of painting: the far background, the ground, then what stands on it, farthest first."""
    things = [*_fence(), *_trees(), *_cars(), _gate(), _warehouse(), _lorry(), _containers(), _office(), _tower()]
    things.sort(key=lambda thing: -math.hypot(*thing[0].corners[0][:2]))
    return [*_distance(), *_ground(), *(face for thing in things for face in thing)]


def _shade(colour: Colour, light: float) -> Colour:
    red, green, blue = (min(255, round(part * light)) for part in colour)
    return red, green, blue


def _flat(colour: Colour, x: Span, y: Span, z: float = 0) -> Face:
    return Face(colour, ((x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)))


def _wall(colour: Colour, x: Span, y: Span, z: Span) -> Face:
    """Upright, from the first x and y to the second."""
    return Face(colour, ((x[0], y[0], z[0]), (x[1], y[1], z[0]), (x[1], y[1], z[1]), (x[0], y[0], z[1])))


def _box(colour: Colour, x: Span, y: Span, z: Span) -> list[Face]:
    near_x, near_y = min(x, key=abs), min(y, key=abs)
    shown = [_wall(_shade(colour, 0.76), (near_x, near_x), y, z)] if x[0] * x[1] > 0 else []
    shown += [_wall(_shade(colour, 0.93), x, (near_y, near_y), z)] if y[0] * y[1] > 0 else []
    return shown + ([_flat(_shade(colour, 1.08), x, y, z[1])] if z[1] < EYE[2] else [])


def _oval(colour: Colour, centre: Point, width: float, height: float) -> Face:
    """Upright and turned to the lens."""
    x, y, z = centre
    reach = width / 2 / math.hypot(x, y)
    rim = [(math.cos(step * math.tau / 20), math.sin(step * math.tau / 20)) for step in range(20)]
    return Face(colour, tuple((x + y * reach * side, y - x * reach * side, z + height / 2 * up) for side, up in rim))


def _around(pan: float, distance: float, z: float) -> Point:
    return distance * math.sin(math.radians(pan)), distance * math.cos(math.radians(pan)), z


def _distance() -> Iterator[Face]:
    for step in range(13):
        for aside, lift, width in ((-2.6, 0, 90), (0, 9, 100), (2.8, -1, 110)):
            yield _oval((244, 247, 251), _around(step * 28 + aside + 5, 1000, 95 + step * 47 % 130 + lift), width, 30)
    for colour, distance, offset in (((150, 176, 190), 1500, 0), ((118, 156, 138), 1100, 13)):
        for step in range(14):
            yield _oval(colour, _around(step * 26 + offset, distance, 0), distance * 0.7, 50 + step * 37 % 70)


def _ground() -> Iterator[Face]:
    yield _flat((122, 160, 92), (-4000, 4000), (-4000, 4000))
    yield _flat((190, 182, 108), (-260, -20), (110, 300))
    yield _flat((100, 144, 84), (14, 300), (130, 420))
    yield _flat((92, 96, 104), (-8, 0), (48, 1000))
    yield _flat((104, 108, 116), (-50, 50), (-44, 48))
    yield _flat(_shade(_CONCRETE, 0.88), (8, 34), (25, 40))
    yield _flat((90, 94, 102), (-27, -9.5), (20, 35))
    yield _flat(_WHITE, (-8, 0), (44, 44.5))
    for y in range(-20, 140, 5):
        yield _flat(_WHITE, (-4.1, -3.9), (y, y + 2.4))
    for step in range(7):
        yield _flat(_WHITE, (-26.06 + 2.7 * step, -25.94 + 2.7 * step), (29, 34.5))
        yield _flat(_WHITE, (-7.6 + 1.1 * step, -7 + 1.1 * step), (22.6, 24.8))
    for x in (11, 16.5, 22, 27.5):
        yield _flat(_YELLOW, (x - 0.08, x + 0.08), (26, 40))


def _fence() -> Iterator[list[Face]]:
    runs: list[tuple[Span, Span]] = [((x, x + 4), (48, 48)) for x in (*range(-49, -9, 4), *range(1, 12, 4))]
    runs += [((x, x), (y, y + 4)) for x in (-49, 49) for y in range(-44, 48, 4)]
    for x, y in runs:
        rails = [_wall(_shade(_STEEL, 1.4), x, y, (z, z + 0.08)) for z in (0.5, 1.2, 1.9)]
        yield rails + _box(_STEEL, (x[0] - 0.08, x[0] + 0.08), (y[0] - 0.08, y[0] + 0.08), (0, 2.2))


def _trees() -> Iterator[list[Face]]:
    for step in range(1, 40):
        x, y, _ = _around(step * 9 - 4, 74 + step * 17 % 36, 0)
        size, green = 5 + step * 7 % 4, _shade((64, 120, 66), 0.85 + step % 4 / 10)
        trunk = _box((104, 78, 56), (x - 0.3, x + 0.3), (y - 0.3, y + 0.3), (0, 3))
        crown = _oval(green, (x, y, 2 + size / 2), size, size * 1.1)
        yield [*trunk, crown, _oval(_shade(green, 1.18), (x - 0.5, y, 2.7 + size / 2), size * 0.6, size * 0.65)]


def _cars() -> Iterator[list[Face]]:
    for bay, colour in ((0, _WHITE), (1, _BLUE), (3, _RED), (4, _STEEL), (5, _YELLOW)):
        x = -25.55 + 2.7 * bay
        body, cabin = (x, x + 1.8), (x + 0.12, x + 1.68)
        yield [
            _flat((62, 65, 72), (x - 0.1, x + 2.2), (29.5, 34.2)),
            *_box(_DARK, body, (30.1, 33.6), (0, 0.3)),
            *_box(colour, body, (29.7, 34), (0.3, 0.95)),
            *_box(_GLASS, cabin, (30.5, 32.8), (0.95, 1.45)),
            _flat(_shade(colour, 1.08), cabin, (30.5, 32.8), 1.45),
            *(_wall(_shade(_RED, 0.7), (x + at, x + at + 0.4), (29.7, 29.7), (0.65, 0.82)) for at in (0.1, 1.3)),
        ]


def _gate() -> list[Face]:
    pillars = [face for x in (-9, 0) for face in _box(_CONCRETE, (x + 0.1, x + 0.9), (47.6, 48.4), (0, 4.4))]
    bars = [_wall(_DARK, (step / 2 - 7.8, step / 2 - 7.7), (48, 48), (0.2, 2.6)) for step in range(16)]
    rails = [_wall(_DARK, (-8.1, 0.1), (48, 48), (z, z + 0.14)) for z in (0.2, 2.5)]
    stripes = [_wall((_RED, _WHITE)[x % 2], (x, x + 1), (47.9, 47.9), (1.2, 1.55)) for x in range(-8, 0)]
    return [*bars, *rails, *stripes, *pillars, *_box(_BLUE, (-9, 1), (47.5, 48.5), (4.4, 4.8))]


def _warehouse() -> list[Face]:
    front = (40, 40)
    parts = [*_box((214, 218, 220), (9, 36), (40, 54), (0, 7.6)), _wall(_BLUE, (9, 36), front, (7.1, 7.6))]
    for x in (12, 17.5, 23):
        parts += [_wall(_YELLOW, (x - 0.2, x + 3.7), front, (0, 4.9)), _wall(_DARK, (x, x + 3.5), front, (0, 4.7))]
        lowest = 7 if x == 17.5 else 0
        parts += [_wall(_STEEL, (x, x + 3.5), front, (0.47 * slat, 0.47 * slat + 0.43)) for slat in range(lowest, 10)]
    for x, y, z in ((14.2, 36, 0), (12.6, 36, 0), (13.4, 36, 1.1), (18.6, 38, 0)):
        parts += _box((190, 146, 92), (x, x + 1.3), (y, y + 1.2), (z, z + 1.1))
    return parts


def _lorry() -> list[Face]:
    x = (23.5, 26)
    return [
        *_box(_DARK, (23.6, 25.9), (29.2, 39), (0, 1)),
        *_box(_WHITE, x, (31.4, 39.6), (1, 4)),
        _wall(_BLUE, (23.5, 23.5), (31.4, 39.6), (1.6, 2.2)),
        *_box(_RED, x, (28.8, 31.1), (0.5, 3.1)),
        _wall(_GLASS, (23.7, 25.8), (28.8, 28.8), (1.9, 2.8)),
        _wall(_GLASS, (23.5, 23.5), (29, 30.2), (1.9, 2.8)),
        _wall(_DARK, (24.1, 25.4), (28.8, 28.8), (0.8, 1.5)),
    ]


def _containers() -> list[Face]:
    parts = []
    for y, z, colour in ((-8, 0, _BLUE), (5, 0, _YELLOW), (-1.5, 0, _RED), (-1.5, 2.6, (52, 132, 110))):
        parts += _box(colour, (33, 35.5), (y, y + 6), (z, z + 2.6))
        ribs = [(y + step / 2, y + step / 2 + 0.1) for step in range(1, 12)]
        parts += [_wall(_shade(colour, 0.6), (33, 33), rib, (z + 0.2, z + 2.4)) for rib in ribs]
    return parts


def _office() -> list[Face]:
    front = (-30, -30)
    windows = [_wall(_GLASS, (x, x + 2), front, (z, z + 1.6)) for x in range(-13, 13, 3) for z in (1, 4, 7)]
    return [*_box((186, 116, 88), (-14, 14), (-42, -30), (0, 9.6)), *windows, _wall(_DARK, (-1, 1), front, (0, 2.6))]


def _tower() -> list[Face]:
    legs = [face for y in (-6, -2.3) for face in _box(_STEEL, (-44.3, -44), (y, y + 0.3), (0, 11))]
    return [*legs, _oval(_CONCRETE, (-44, -4, 12.6), 7, 5.6), _wall(_BLUE, (-44, -44), (-7.4, -0.6), (12.2, 13))]


def ground_point(pan: float, tilt: float) -> Point:
    """Where the lens's line of sight meets the ground. The tilt is below the horizon."""
    return _around(pan, EYE[2] / math.tan(math.radians(-tilt)), 0)


def person(place: Point, clothes: Colour, seconds: float) -> list[Face]:
    """Someone who has walked for so long, drawn larger than life so as to be plain in a small picture."""
    x, y, _ = place
    swing = 0.2 * math.sin(seconds * 4 + 1)

    def limb(colour: Colour, top: float, end: float, z: Span, half: float) -> Face:
        corners = (end - half, z[0]), (end + half, z[0]), (top + half, z[1]), (top - half, z[1])
        return Face(colour, tuple((x + aside, y, up) for aside, up in corners))

    return [
        _flat((70, 72, 78), (x - 0.55, x + 0.55), (y - 0.2, y + 0.3)),
        *(limb(_DARK, side * 0.15, side * (0.22 + swing), (0, 1.3), 0.13) for side in (-1, 1)),
        *(limb(_shade(clothes, 0.8), side * 0.36, side * (0.55 - swing / 2), (1.2, 2.15), 0.09) for side in (-1, 1)),
        limb(clothes, 0, 0, (1.2, 2.2), 0.32),
        _oval(_shade(clothes, 0.8), (x, y, 2.48), 0.54, 0.64),
        _oval((232, 190, 160), (x, y, 2.43), 0.36, 0.42),
    ]


def vehicle(place: Point, paint: Colour, *, is_truck: bool) -> list[Face]:
    """A car or a truck that faces south, with the middle of its bumper at the place."""
    x, y, _ = place
    half, bonnet, roof = (1.25, 1.9, 2.9) if is_truck else (0.95, 1.0, 1.6)
    body, cabin = (x - half, x + half), (x - half + 0.12, x + half - 0.12)
    cabin_length = (y, y + 2) if is_truck else (y + 1.1, y + 3.4)
    return [
        *_box(_DARK, cabin, (y + 0.2, y + 4), (0, 0.4)),
        *(_box(paint, body, (y + 2.2, y + 8), (0.8, 3.8)) if is_truck else []),
        *_box(paint, body, (y, y + (2 if is_truck else 4.3)), (0.35, bonnet)),
        *_box(_GLASS, cabin, cabin_length, (bonnet, roof)),
        _flat(_shade(paint, 1.08), cabin, cabin_length, roof),
        *(_wall((255, 250, 214), (at, at + 0.4), (y, y), (0.6, 0.85)) for at in (x - half + 0.1, x + half - 0.5)),
    ]
