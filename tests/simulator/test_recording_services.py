from xml.etree.ElementTree import fromstring

import pytest


@pytest.fixture
def get(http):
    async def first_child(path, **args):
        return fromstring(await (await http.get(f"/axis-cgi/record/{path}.cgi", params=args)).text())[0]

    return first_child


async def test_a_continuous_profile_records_until_it_is_removed(get):
    assert (await get("continuous/addconfiguration", diskid="SD_DISK")).get("result") == "ERROR"
    profile = (await get("continuous/addconfiguration", diskid="SD_DISK", options="camera=2")).get("profile")
    assert [each.get("options") for each in await get("continuous/listconfiguration")] == ["camera=2"]
    (recording,) = await get("list", recordingid="all", eventid="continuous")
    assert (recording.get("recordingtype"), recording.get("recordingstatus")) == ("continuous", "recording")
    await get("continuous/removeconfiguration", profile=profile)
    (recording,) = await get("list", recordingid="all", eventid="continuous")
    assert recording.get("recordingstatus") == "completed" and len(await get("continuous/listconfiguration")) == 0


@pytest.mark.parametrize(
    ("wrong", "code"),
    [
        ({"schemaversion": "2"}, "40"),
        ({"recordingid": "nope"}, "110"),
        ({"starttime": "noon"}, "120"),
        ({"starttime": "2060-01-01T00:00:00Z", "stoptime": "2061-01-01T00:00:00Z"}, "150"),
    ],
)
async def test_export_properties_are_strict(get, wrong, code):
    newest = (await get("list", recordingid="all"))[0].get("recordingid")
    arguments = {"schemaversion": "1", "recordingid": newest, "diskid": "SD_DISK"}
    assert (await get("export/properties", **arguments))[0].get("RecordingId") == newest
    assert (await get("export/properties", **arguments | wrong)).findtext("ErrorCode") == code
