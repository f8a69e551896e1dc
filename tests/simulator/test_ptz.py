import json
from types import SimpleNamespace

import pytest

from edgemcp.simulator import motor
from edgemcp.simulator.apis.ptz import Position, Ptz


@pytest.fixture(autouse=True)
def clock(monkeypatch, simulator):
    """Motors run at real speed, by a clock that only the test advances."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(motor, "time", clock)
    simulator.device.speed = 1
    return clock


@pytest.fixture
def head(simulator):
    return simulator.device.api(Ptz)


@pytest.fixture
def ptz(http):
    """The reply's body, or None for 204."""

    async def get(cgi="ptz", **args):
        response = await http.get(f"/axis-cgi/com/{cgi}.cgi", params=args)
        assert response.status in (200, 204)
        return await response.read() if response.status == 200 else None

    return get


async def test_a_move_takes_time_and_is_clamped(ptz, clock):
    assert await ptz(pan=90, tilt=80, zoom=4001) is None
    clock.now = 0.1
    assert (await ptz(query="position")).startswith(b"pan=15.0000\ntilt=6.0000\nzoom=801\n")
    clock.now = 2
    assert (await ptz(query="position")).startswith(b"pan=90.0000\ntilt=20.0000\nzoom=4001\n")


async def test_continuous_moves_run_in_real_time_until_each_is_stopped(ptz, head, clock, simulator):
    simulator.device.speed = 1000
    await ptz(continuouspantiltmove="-50,0", continuouszoommove=10)
    clock.now = 1
    await ptz(move="stop")
    clock.now = 100
    assert (head.position(), head.is_moving()) == ((-30, -9, 9999), True)
    await ptz(continuouszoommove=0)
    assert not head.is_moving()


async def test_a_continuous_move_ends_at_its_timeout(ptz, head, clock):
    await ptz(continuouspantiltmove="50,0", timeout=2)
    clock.now = 5
    assert (head.position().pan, head.is_moving()) == (60, False)


@pytest.mark.parametrize(
    "args",
    [
        {},
        {"pan": 10, "zoom": 0},
        {"pan": "nan"},
        {"pan": 181},
        {"pan": 10, "speed": 0},
        {"pan": 10, "camera": 3},
        {"focus": 10, "camera": 2},
        {"continuouspantiltmove": "10"},
        {"gotoserverpresetname": "Nowhere"},
        {"setserverpresetname": "Here"},
        {"query": "position", "camera": "all"},
        {"query": "nope"},
    ],
)
async def test_a_refused_command_moves_nothing(ptz, head, args):
    assert (await ptz(**args)).startswith(b"Error:\n")
    assert not head.is_moving()


@pytest.mark.parametrize(("rotation", "spot"), [(0, "160,45"), (90, "80,90"), (180, "0,45"), (270, "80,0")])
async def test_areazoom_on_the_sensors_right_edge_turns_half_the_field(ptz, head, clock, rotation, spot):
    head.place(Position(0, 0, 1))
    await ptz(areazoom=f"{spot},2000", imagewidth=160, imageheight=90, imagerotation=rotation)
    clock.now = 2
    assert head.position() == pytest.approx((38, 0, 9999))


async def test_presets_are_stored_visited_and_removed(ptz, head, clock):
    head.place(Position(41.5, -12, 2500))
    assert await ptz("ptzconfig", setserverpresetname="Door", home="yes") is None
    listed = json.loads(await ptz(query="presetposcamdata", format="json"))
    assert "presetposno5=Door:pan=41.5000:tilt=-12.0000:zoom=2500" in listed["Camera 1"]["presets"]
    for args, number in (({"gotoserverpresetname": "Gate"}, 2), ({"move": "home"}, 5)):
        await ptz(**args)
        clock.now += 2
        assert head.position() == head.presets()[number].position
    await ptz("ptzconfig", removeallserverpresets="yes")
    assert [preset.name for preset in head.presets().values()] == ["Home"]


@pytest.mark.parametrize(("name", "encoding"), [("Entrée", "latin-1"), ("Entrée 門", "utf-8")])
async def test_preset_names_come_in_latin_1_when_they_fit(ptz, name, encoding):
    await ptz("ptzconfig", renameserverpresetno=2, newname=name)
    assert f"presetposno2={name}\n".encode(encoding) in await ptz(query="presetposall")


@pytest.mark.parametrize("name", ["", "a:b", "<a>", "a\nb", "x" * 32])
async def test_bad_preset_names_are_refused(ptz, name):
    assert (await ptz("ptzconfig", setserverpresetname=name)).startswith(b"Error:")


async def test_a_channel_describes_itself(ptz):
    assert b"\nfocus=[n]\n" in await ptz(info=1)
    assert b"focus" not in await ptz(info=1, camera=2)
    assert b"MinTilt=-90\nMaxTilt=20\n" in await ptz(query="limits")
    assert json.loads(await ptz(query="attributes", format="json"))["Camera 1"]["maxOpticalZoomMag"] == "20"


@pytest.mark.parametrize("profile", ["q1656"])
async def test_digital_ptz_must_be_enabled_and_unlocked(ptz, simulator):
    assert (await ptz(info=1)).startswith(b"Error:")
    simulator.device.parameters["PTZ.ImageSource.I0.PTZEnabled"] = "true"
    assert (await ptz(zoom=100)).startswith(b"Error:")
    simulator.device.parameters["PTZ.Various.V1.Locked"] = "false"
    assert await ptz(zoom=100) is None


@pytest.mark.parametrize("profile", ["minimal"])
async def test_the_minimal_model_has_no_ptz(http, simulator):
    assert (await http.get("/axis-cgi/com/ptz.cgi?info=1")).status == 404
    assert not simulator.device.parameters.names("Properties.PTZ")
