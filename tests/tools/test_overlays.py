import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageStat

from edgemcp.camera.video.overlay_settings import from_camera, shows, to_camera
from edgemcp.simulator.apis.overlays import Overlays
from edgemcp.simulator.faults import Fault
from tests.support.agent import picture_in

CGI = "dynamicoverlay.cgi"
LOGO = "/etc/overlays/logo(200x80).ovl"


async def test_listing(agent):
    overlays = await agent.call("overlay_list", camera=1)
    assert agent.sent(CGI, "list") == [{"camera": 1}]
    assert [overlay["identity"] for overlay in overlays["textOverlays"] + overlays["imageOverlays"]] == [1, 2]
    assert (await agent.call("overlay_get_capabilities", camera=1))["maxTextLength"] == 512
    assert agent.sent(CGI, "getOverlayCapabilities") == [{}]


async def test_text_is_literal_and_can_be_removed(agent):
    added = await agent.call("overlay_add_text", params={"text": "Bay #b\n100%", "camera": "gate", "fontSize": 30})
    assert agent.sent(CGI, "addText") == [{"camera": 2, "text": "Bay ##b\n100%%", "fontSize": 30}]
    assert (added["identity"], added["before"], added["after"]["text"]) == (3, None, "Bay #b\n100%")
    assert (await agent.call("overlay_list", camera=2))["textOverlays"][0]["text"] == "Bay ##b\n100%%"
    removed = await agent.call("overlay_remove", identity=3)
    assert agent.sent(CGI, "remove") == [{"identity": 3}]
    assert (removed["before"], removed["after"]) == (added["after"], None)
    assert (await agent.call("overlay_list", camera=2))["textOverlays"] == []
    assert (await agent.call("overlay_add_text", params=removed["before"]))["after"] == added["after"]


async def test_codes_on_request_and_before_sets_it_back(agent):
    original = await agent.call("overlay_list")
    changed = await agent.call("overlay_set_text", params={"identity": 1, "text": "%T", "expandCodes": True})
    assert agent.sent(CGI, "setText") == [{"identity": 1, "text": "%T"}]
    (text,) = (await agent.call("overlay_list"))["textOverlays"]
    assert (text["text"], text["position"]) == ("%T", "topLeft")
    await agent.call("overlay_set_text", params={"identity": 1} | changed["before"])
    assert await agent.call("overlay_list") == original


@given(st.text("%#aF\n"))
def test_any_stored_text_survives_the_way_out_and_back(text):
    assert to_camera(from_camera({"text": text})) == {"text": text}
    assert from_camera(to_camera({"text": text})) == {"text": text, "expandCodes": False}


@pytest.mark.parametrize(
    ("position", "sent"),
    [
        ([0.5, -1], [0.5, -1]),
        ([0.00001, 0], [0.00001, 0]),
        ("0.5, -1", [0.5, -1]),
        ("[0.5,-1]", [0.5, -1]),
        ("Bottom left", "bottomLeft"),
    ],
)
async def test_a_position_in_every_form(agent, position, sent):
    await agent.call("overlay_set_image", params={"identity": 2, "position": position})
    assert agent.sent(CGI, "setImage") == [{"identity": 2, "position": sent}]
    assert (await agent.call("overlay_list"))["imageOverlays"][0]["position"] == sent


def test_a_rounded_position_and_a_bare_file_name_count_as_stored():
    stored = from_camera({"overlayPath": "logo.ovl", "position": [0.3328, 0.0]})
    assert shows(stored, {"overlayPath": "/etc/overlays/logo.ovl", "position": [0.333, 0.0]})
    assert not shows(stored, {"position": [0.35, 0.0]}) and not shows(stored, {"overlayPath": "other.ovl"})


async def test_an_image_by_part_of_its_name(agent):
    added = await agent.call("overlay_add_image", params={"overlayPath": "logo"})
    assert agent.sent(CGI, "addImage") == [{"camera": 1, "overlayPath": LOGO}]
    assert added["after"] == {"overlayPath": LOGO, "position": "0.0,0.0", "camera": 1}
    assert (await agent.call("overlay_list"))["imageOverlays"][1]["identity"] == added["identity"]


@pytest.mark.parametrize(
    ("code", "tool", "params"),
    [
        *(
            ("INVALID_ARGUMENT", "overlay_add_text", {"text": "a", "position": position})
            for position in ("custom", [2, 0], [0], [0, 0, 0], [True, False], "nan,0")
        ),
        ("INVALID_ARGUMENT", "overlay_add_text", {"text": ["a", "b"]}),
        ("INVALID_ARGUMENT", "overlay_add_text", {"text": "a", "fontSize": 5}),
        ("INVALID_ARGUMENT", "overlay_add_text", {"text": "a", "ptPosition": [0, 0]}),
        ("NOT_FOUND", "overlay_add_text", {"text": "a", "camera": 9}),
        ("NOT_FOUND", "overlay_add_image", {"overlayPath": "cat"}),
        ("AMBIGUOUS", "overlay_add_image", {"overlayPath": ".ovl"}),
        ("INVALID_ARGUMENT", "overlay_set_text", {"identity": 1}),
        ("INVALID_ARGUMENT", "overlay_set_text", {"identity": 1, "expandCodes": True, "fontSize": 20}),
        ("NOT_FOUND", "overlay_set_text", {"identity": 2, "text": "a"}),
        ("NOT_FOUND", "overlay_set_image", {"identity": 1, "position": "top"}),
    ],
)
async def test_refusals(agent, simulator, code, tool, params):
    overlays = repr(simulator.device.api(Overlays).state)
    await agent.fails(code, tool, params=params)
    assert repr(simulator.device.api(Overlays).state) == overlays


async def test_removing_what_is_not_there(agent):
    await agent.fails("NOT_FOUND", "overlay_remove", identity=9)
    assert agent.sent(CGI, "remove") == []


async def test_an_add_whose_reply_is_lost_is_not_repeated(agent, simulator):
    simulator.fault = Fault("cut-off", CGI, times=1)
    await agent.fails("OUTCOME_UNKNOWN", "overlay_add_text", params={"text": "Once"})
    assert [each["text"] for each in (await agent.call("overlay_list"))["textOverlays"]].count("Once") == 1


async def test_text_shows_in_the_snapshot(agent, simulator):
    style = {"position": "bottomRight", "fontSize": 200, "textBGColor": "red", "textColor": "red"}
    await agent.call("overlay_add_text", params={"text": "#M 5%"} | style)
    assert simulator.device.api(Overlays).texts(1)[-1]["text"] == "#M 5%"
    corner = picture_in(await agent.raw("take_snapshot", resolution="640x360")).crop((600, 340, 640, 360))
    red, green, _ = ImageStat.Stat(corner).mean
    assert red > 200 and green < 30
