import json

import pytest

from edgemcp.simulator.apis.remote_storage import RemoteStorage
from edgemcp.simulator.faults import Fault
from tests.support.agent import unlogged

S3 = {"url": "https://s3.example.org", "bucket": "gate", "accessKeyId": "KEYID4711X", "secretAccessKey": "very-secret"}


@pytest.fixture
def stored(simulator):
    return lambda key: simulator.device.api(RemoteStorage).item("destinations", key)


def writes(agent):
    return [request for request in agent.simulator.requests if request.method != "GET"]


async def test_a_destination_is_added_listed_and_removed(agent):
    added = await agent.call("remotestorage_add", id="gate", description="Gate store", s3=S3)
    assert agent.sent("/remote-object-storage/v1/destinations", "POST") == [
        {"id": "gate", "description": "Gate store", "s3": S3}
    ]
    assert (added["id"], added["before"], added["verified"]) == ("gate", None, True)
    assert added["after"]["s3"] == S3 | {
        "accessKeyId": "***",
        "secretAccessKey": "***",
        "region": "",
        "sessionToken": "",
    }
    assert (await agent.call("remotestorage_list"))["destinations"][-1] == added["after"]
    removed = await agent.call("remotestorage_remove", id="gate store")
    assert agent.sent("/destinations/gate", "DELETE") == [{}]
    assert unlogged(removed) == {"id": "gate", "before": added["after"], "after": None, "verified": True}
    assert [each["id"] for each in (await agent.call("remotestorage_list"))["destinations"]] == ["archive", "clips"]


async def test_a_partial_update_keeps_the_credentials_and_can_be_set_back(agent, stored):
    old = dict(stored("archive")["s3"])
    result = await agent.call("remotestorage_update", id="archive", description="New", s3={"bucket": "other"})
    assert agent.sent("/destinations/archive", "PATCH") == [{"s3": {"bucket": "other"}, "description": "New"}]
    assert result["verified"] is True and stored("archive")["s3"] == old | {"bucket": "other"}
    assert (await agent.call("remotestorage_list"))["destinations"][0]["s3"]["bucket"] == "other"
    assert (await agent.call("remotestorage_update", id="New", **result["before"]))["after"] == result["before"]
    assert stored("archive")["s3"] == old


async def test_new_credentials_go_with_the_whole_object_and_are_not_called_verified(agent, stored):
    azure = {"url": "https://other.example.net/", "sas": "new-signature"}
    result = await agent.call("remotestorage_update", id="clips", azure=azure)
    assert agent.sent("/clips/azure") == [azure | {"container": "clips", "accountName": "", "sharedKey": ""}]
    assert result["verified"] is None and "azure.sas" in result["note"]
    assert result["after"]["azure"]["url"] == azure["url"] and stored("clips")["azure"]["sas"] == "new-signature"


async def test_a_camera_that_drops_a_credential_while_merging_is_noticed(agent, simulator, stored, monkeypatch):
    stored("archive")["s3"]["sessionToken"] = "temporary"
    api = simulator.device.api(RemoteStorage)
    monkeypatch.setattr(api, "_change", lambda *_, **__: stored("archive")["s3"].update(bucket="b", sessionToken=""))
    await agent.fails("NOT_APPLIED", "remotestorage_update", id="archive", s3={"bucket": "b"})


@pytest.mark.parametrize(
    ("arguments", "missing"),
    [
        ({"id": "archive", "s3": {"url": "https://other.example.net"}}, "s3.accessKeyId and s3.secretAccessKey"),
        ({"id": "archive", "s3": {"url": "https://other.example.net", "accessKeyId": "new"}}, "s3.secretAccessKey"),
        ({"id": "clips", "description": "x", "azure": {"url": "https://other.example.net"}}, "azure.sas"),
        ({"id": "clips", "azure": {"url": "", "accountName": "other", "sharedKey": "new"}}, "azure.sas"),
    ],
)
async def test_stored_credentials_do_not_follow_a_new_url(agent, arguments, missing):
    error = await agent.fails("INVALID_ARGUMENT", "remotestorage_update", **arguments)
    assert f"the {missing} to use" in error["hint"] and not writes(agent)


async def test_nor_a_new_account_that_names_the_host(agent):
    await agent.call("remotestorage_add", id="a", azure={"accountName": "ours", "container": "c", "sharedKey": "key"})
    error = await agent.fails("INVALID_ARGUMENT", "remotestorage_update", id="a", azure={"accountName": "theirs"})
    assert "azure.sharedKey" in error["hint"] and not writes(agent)


async def test_nor_do_the_tokens_of_an_authorization_server(agent, stored):
    stored("clips").update(authorizationServer={"clientId": "camera"})
    stored("clips")["azure"]["sas"] = ""
    error = await agent.fails("INVALID_ARGUMENT", "remotestorage_update", id="clips", azure={"url": "other.example"})
    assert "authorization server" in error["message"] and not writes(agent)


async def test_a_signature_in_a_url_is_masked_and_the_mask_is_not_written_back(agent, stored):
    stored("clips")["azure"]["url"] += "?sv=1&sig=hidden"
    assert "hidden" not in json.dumps(await agent.call("remotestorage_list"))
    await agent.call("remotestorage_update", id="clips", azure={"sas": "new-signature"})
    assert stored("clips")["azure"]["url"].endswith("sig=hidden")


@pytest.mark.parametrize(
    ("code", "tool", "arguments"),
    [
        ("INVALID_ARGUMENT", "remotestorage_add", {"id": "a"}),
        ("INVALID_ARGUMENT", "remotestorage_add", {"id": "a", "s3": S3, "azure": {"container": "c"}}),
        ("INVALID_ARGUMENT", "remotestorage_add", {"id": "a-b", "s3": S3}),
        ("INVALID_ARGUMENT", "remotestorage_add", {"id": "a", "s3": S3 | {"secretAccessKey": "***"}}),
        ("INVALID_ARGUMENT", "remotestorage_update", {"id": "archive"}),
        ("INVALID_ARGUMENT", "remotestorage_update", {"id": "archive", "s3": {}}),
        ("INVALID_ARGUMENT", "remotestorage_update", {"id": "archive", "s3": {"bucket": "other.example/"}}),
        ("INVALID_ARGUMENT", "remotestorage_update", {"id": "archive", "azure": {"container": "c"}}),
        ("INVALID_ARGUMENT", "remotestorage_update", {"id": "clips", "azure": {"sas": "*****"}}),
        ("NOT_FOUND", "remotestorage_remove", {"id": "arch"}),
        ("INVALID_ARGUMENT", "remotestorage_remove", {"id": " "}),
        ("INVALID_ARGUMENT", "remotestorage_set_failover", {}),
        ("INVALID_ARGUMENT", "remotestorage_set_failover", {"disable": True, "uploadLimit": 5}),
        ("INVALID_ARGUMENT", "remotestorage_set_failover", {"diskSelection": "MANUAL"}),
        ("INVALID_ARGUMENT", "remotestorage_set_failover", {"storageLimit": 1024}),
    ],
)
async def test_refusals_write_nothing(agent, code, tool, arguments):
    await agent.fails(code, tool, **arguments)
    assert not writes(agent)


async def test_an_id_that_is_taken_is_refused(agent):
    error = await agent.fails("INVALID_ARGUMENT", "remotestorage_add", id="archive", s3=S3)
    assert error["camera"]["code"] == 6


async def test_an_ignored_addition_is_not_mistaken_for_an_earlier_item(agent, simulator):
    simulator.fault = Fault("ignore-writes")
    await agent.fails("NOT_APPLIED", "remotestorage_add", id="gate", s3=S3)


async def test_failover_is_set_up_merged_and_switched_off(agent):
    assert await agent.call("remotestorage_get_failover") == {"enabled": False}
    manual = {"diskSelection": "MANUAL", "diskId": "SD_DISK", "storageLimit": 1024, "uploadLimit": 500}
    first = await agent.call("remotestorage_set_failover", **manual)
    assert agent.sent("/failover", "PATCH") == [manual]
    assert unlogged(first) == {"before": {"disable": True}, "after": {"disable": False} | manual, "verified": True}
    await agent.call("remotestorage_set_failover", uploadLimit=0)
    assert agent.sent("/failover", "PATCH") == [{"diskSelection": "MANUAL", "uploadLimit": None}]
    assert await agent.call("remotestorage_get_failover") == {"enabled": True} | manual | {"uploadLimit": None}
    await agent.call("remotestorage_set_failover", disable=True)
    assert agent.sent("/failover", "PATCH") == [None]
    assert await agent.call("remotestorage_get_failover") == {"enabled": False}


@pytest.mark.parametrize(
    "step", [{"disable": True}, {"diskSelection": "MANUAL", "diskId": "SD_DISK", "uploadLimit": 9}]
)
async def test_failover_can_be_set_back_from_before(agent, step):
    await agent.call("remotestorage_set_failover", disable=False)
    before = (await agent.call("remotestorage_set_failover", **step))["before"]
    assert before == {"disable": False, "diskSelection": "AUTO", "uploadLimit": 0}
    assert (await agent.call("remotestorage_set_failover", **before))["after"] == before


@pytest.mark.parametrize("profile", ["minimal"])
async def test_a_camera_without_the_api(agent):
    await agent.fails("NOT_SUPPORTED", "remotestorage_list")
    await agent.fails("NOT_SUPPORTED", "remotestorage_get_failover")
