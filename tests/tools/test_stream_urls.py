import pytest
from yarl import URL

from edgemcp.access import Caller
from edgemcp.vapix.client import Camera


async def test_urls_name_the_configured_camera(agent, camera_url):
    rtsp = await agent.call("get_rtsp_url", camera="Gate", fps=0.4, videocodec="h265", audio="false")
    assert {"action": "list", "group": "Network.RTSP"} in agent.sent("param.cgi")
    assert rtsp["url"] == "rtsp://127.0.0.1/axis-media/media.amp?camera=2&fps=1&videocodec=h265&audio=0"
    mjpeg = await agent.call("get_mjpeg_url", resolution="640x360")
    assert mjpeg["url"] == f"{camera_url}/axis-cgi/mjpg/video.cgi?camera=1&resolution=640x360"
    media = await agent.call("media_get_stream_url", host="https://cam.example", streamprofile="A & B", container="mp4")
    assert media["url"] == "https://cam.example/axis-cgi/media.cgi?streamprofile=A%20%26%20B&container=mp4&camera=1"


@pytest.mark.parametrize(
    ("reached_at", "rtsp", "http"),
    [
        ("//gate.example", "rtsp://gate.example:8554/", "https://gate.example/"),
        ("//gate.example:8443", "rtsp://gate.example:8554/", "https://gate.example:8443/"),
        ("http://[2001:db8::5]:8000", "rtsp://[2001:db8::5]:8554/", "https://[2001:db8::5]/"),
    ],
)
async def test_on_the_camera_urls_name_the_address_that_the_client_used(
    agent, simulator, monkeypatch, reached_at, rtsp, http
):
    simulator.device.parameters["Network.RTSP.Port"] = "8554"
    dispatcher, caller = agent.core.dispatcher, Caller("test", reached_at=URL(reached_at))
    monkeypatch.setattr(Camera, "is_local", True)
    assert (await dispatcher.call(caller, "get_rtsp_url", {})).data["url"].startswith(rtsp)
    assert (await dispatcher.call(caller, "get_mjpeg_url", {})).data["url"].startswith(http)


async def test_no_url_for_a_stream_that_would_not_play(agent, simulator):
    await agent.fails("PERMISSION_DENIED", "get_rtsp_url", include_credentials=True)
    await agent.fails("NOT_FOUND", "get_mjpeg_url", camera=3)
    await agent.fails("NOT_FOUND", "get_mjpeg_url", camera=9)
    await agent.fails("INVALID_ARGUMENT", "get_rtsp_url", resolution="123x45")
    await agent.fails("INVALID_ARGUMENT", "get_rtsp_url", host="a b")
    simulator.device.parameters["Network.RTSP.Enabled"] = "no"
    await agent.fails("NOT_CONFIGURED", "get_rtsp_url")
