import pytest


@pytest.mark.parametrize(
    ("device", "shortest"), [("P3245-LVE-11.11.192", 1), ("Companion-Bullet-LE-9.80.2.2", 1), ("M1065-LW-9.10.1", 10)]
)
async def test_real_cameras_that_could_have_tours_and_have_none(agent, replay, device, shortest):
    replay(device)
    assert await agent.call("guardtour_list") == {"tours": [], "maxTours": 100, "minWaitSeconds": shortest}


@pytest.mark.parametrize("tool", ["camstreamer_list_streams", "camswitcher_get_queue", "camoverlay_list_services"])
async def test_a_real_camera_without_the_camstreamer_apps(agent, replay, tool):
    replay("kane610-mixed")
    await agent.fails("APP_NOT_INSTALLED", tool)
