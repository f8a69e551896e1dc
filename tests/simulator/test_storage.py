from xml.etree.ElementTree import fromstring

import pytest


@pytest.fixture
def get(http):
    async def first_child(path, **args):
        return fromstring(await (await http.get(f"/axis-cgi/{path}.cgi", params=args)).text())[0]

    return first_child


async def test_disks(get):
    assert [disk.get("status") for disk in await get("disks/list", diskid="all")] == ["OK", "disconnected"]
    assert [disk.get("wear") for disk in await get("disks/gethealth")] == ["8", "-3"]


async def test_listing_filters_sorts_and_pages(get):
    everything = list(await get("record/list", recordingid="all"))
    assert [each.get("recordingstatus") for each in everything] == ["recording"] + ["completed"] * 4
    paging = {"sortorder": "ascending", "startatresultnumber": 1, "maxnumberofresults": 1}
    page = await get("record/list", recordingid="all", eventid="Gate motion", **paging)
    assert page.attrib == {"totalnumberofrecordings": "5", "numberofrecordings": "3"}
    instant = everything[2].get("starttimelocal")
    covering = await get("record/list", starttime=instant, stoptime=instant)
    assert [each.attrib for each in page] == [everything[2].attrib]
    (cut,) = covering
    assert cut.get("recordingid") == everything[2].get("recordingid")
    assert cut.get("starttime") == cut.get("stoptime")


@pytest.mark.parametrize("args", [{}, {"starttime": "2026-03-04T10:15:00"}, {"recordingid": "all", "sortorder": "up"}])
async def test_a_bad_listing_is_not_an_empty_one(get, args):
    assert (await get("record/list", **args)).get("result") == "ERROR"


@pytest.mark.parametrize("profile", ["q1656"])
async def test_record_and_stop(get):
    assert (await get("record/record", diskid="NetworkShare")).get("result") == "ERROR"
    assert (await get("record/record", diskid="SD_DISK", options="camera=2")).get("result") == "ERROR"
    name = (await get("record/record", diskid="SD_DISK", options="streamprofile=Low")).get("recordingid")
    assert [(await get("record/stop", recordingid=name)).get("result") for _ in range(2)] == ["OK", "ERROR"]
    assert [each.get("recordingstatus") for each in await get("record/list", recordingid="all")] == ["completed"]
