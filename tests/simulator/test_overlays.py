import pytest

PATH = "dynamicoverlay/dynamicoverlay.cgi"


async def test_identities_are_reused_until_the_slots_run_out(cgi):
    await cgi(PATH, "remove", {"identity": 1})
    replies = [await cgi(PATH, "addText", {"camera": 1, "text": "a"}) for _ in range(8)]
    assert [reply["data"]["identity"] for reply in replies[:7]] == [1, 3, 4, 5, 6, 7, 8]
    assert replies[7]["error"]["code"] == 300


async def test_a_setter_changes_only_the_keys_sent(cgi):
    await cgi(PATH, "setText", {"identity": 1, "text": "Gate"})
    data = (await cgi(PATH, "list", {}))["data"]
    assert [(each["text"], each["position"]) for each in data["textOverlays"]] == [("Gate", "topLeft")]
    assert [each["identity"] for each in data["imageOverlays"]] == [2]


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("list", None, 102),
        ("remove", {"identity": 1, "camera": 1}, 103),
        ("addText", {"camera": 3, "text": "a"}, 301),
        ("setText", {"identity": 2, "text": "a"}, 302),
        ("setImage", {"identity": 2, "position": "custom"}, 303),
        ("addImage", {"camera": 1, "overlayPath": "nope"}, 305),
    ],
)
async def test_refusals(cgi, method, params, code):
    assert (await cgi(PATH, method, params))["error"]["code"] == code
