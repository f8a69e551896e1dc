"""What real cameras said of lights, overlays and image parameters."""

import pytest

from edgemcp.simulator.replay import Replay


@pytest.fixture
def replay_only(simulator, captures, tmp_path):
    """Replays one device without the replies that hold a text, so that another reply to that request is given."""

    def load(name, *, without):
        lines = (captures / f"{name}.jsonl").read_bytes().splitlines(keepends=True)
        (path := tmp_path / "some.jsonl").write_bytes(b"".join(line for line in lines if without not in line))
        simulator.replay = Replay.load([path])

    return load


async def test_a_real_light_and_a_camera_without_one(agent, replay, replay_only):
    replay("kane610-mixed")
    (light,) = (await agent.call("light_get_information"))["items"]
    assert (light["lightID"], light["lightType"], light["lightState"]) == ("led0", "IR", False)
    replay_only("kane610-mixed", without=b"nrOfLEDs")
    assert (await agent.fails("NOT_SUPPORTED", "light_get_information"))["camera"]["code"] == 1005


async def test_a_real_acknowledgement_is_held_against_a_real_list(agent, simulator, captures):
    simulator.replay = Replay.load([captures / "P3265-V-12.11.77.jsonl", captures / "M3215-LVE-12.11.jsonl"])
    after = (await agent.fails("NOT_APPLIED", "overlay_add_text", params={"text": "Test"}))["after"]
    assert (after["text"], after["position"], after["fontSize"]) == ("", "-0.25,-0.5", 48)
    assert "ptPosition" not in after
    await agent.fails("NOT_FOUND", "overlay_remove", identity=99)


async def test_a_camera_with_no_free_overlay_slot(agent, replay_only):
    replay_only("M3215-LVE-12.11", without=b"addText-m3215")
    error = await agent.fails("CAMERA_ERROR", "overlay_add_text", params={"text": "Test"})
    assert "limit reached" in error["message"]


async def test_a_refused_list_is_not_an_overlay_that_is_gone(agent, replay):
    replay("M3215-LVE-12.11")
    assert (await agent.fails("CAMERA_ERROR", "overlay_remove", identity=99))["camera"]["code"] == 102


async def test_a_real_dome_neither_dewarps_nor_stabilizes(agent, replay):
    replay("P3245-LVE-11.11.192")
    assert "does not dewarp" in (await agent.fails("NOT_SUPPORTED", "dewarp_get_view_modes"))["message"]
    await agent.fails("NOT_SUPPORTED", "imagestab_get_configuration")
    assert (
        "automatically"
        in (await agent.fails("NOT_SUPPORTED", "imagerotation_set", autoRotationEnabled=True))["message"]
    )
