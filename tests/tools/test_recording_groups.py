import json

import pytest

from edgemcp.simulator.apis import recording_groups
from edgemcp.simulator.apis.recording_groups import RecordingGroups
from edgemcp.simulator.rest_items import invalid

KEY = "00112233445566778899aabbccddeeff"
KEY_ID = "12345678-1234-1234-1234-123456789012"
PEM = "-----BEGIN PUBLIC KEY-----\nTm90QVJlYWxLZXlBdEFsbA\nSnVzdFNvbWVMZXR0ZXJz\n-----END PUBLIC KEY-----"
FIXED = {"protectionScheme": "CENC", "contentEncryption": {"key": KEY, "keyId": KEY_ID}}
ROTATING = {
    "protectionScheme": "CENC",
    "keyEncryption": {"keyRotationDuration": 3600, "publicKeys": [{"key": PEM, "keyId": KEY_ID}]},
}


@pytest.fixture
def api(simulator):
    return simulator.device.api(RecordingGroups)


def holds_a_key(result):
    return any(part.lower() in json.dumps(result).lower() for part in (KEY[:10], "Tm90QVJl", "SnVzdFNv"))


async def test_a_group_is_created_listed_and_deleted(agent):
    settings = {
        "niceName": "Gate",
        "description": "By day",
        "containerFormat": "cmaf",
        "streamOptions": "camera=2",
        "maxRetentionTime": 0,
        "spanDuration": 600,
        "segmentDuration": {"target": 10, "max": 20},
        "segmentSize": {"target": 1000, "max": 2000},
        "preDuration": 1000,
        "postDuration": 2000,
        "objectAttributes": [{"key": "site", "value": "north"}],
    }
    created = await agent.call(
        "recordinggroup_create", destinationId="incident", destinationPrefix="a", destinationPostfix="z", **settings
    )
    sent = settings | {"destinations": [{"remoteObjectStorage": {"id": "clips", "prefix": "a", "postfix": "z"}}]}
    assert agent.sent("/recording-group/v2/recordingGroups", "POST") == [sent]
    assert created["after"] == sent | {"id": created["id"]} and created["verified"] is True
    assert (await agent.call("recordinggroup_list"))["recordingGroups"][1] == created["after"]
    await agent.call("recordinggroup_delete", id="Gate")
    assert agent.sent(f"/recordingGroups/{created['id']}", "DELETE") == [{}]
    assert [group["id"] for group in (await agent.call("recordinggroup_list"))["recordingGroups"]] == ["yard_archive"]


async def test_the_new_group_is_found_among_its_twins_when_the_reply_has_no_data(agent, api, monkeypatch):
    add = api._add
    monkeypatch.setattr(api, "_add", lambda body: [add(body), None][1])
    producer = {"producerId": "metadata", "producerConfiguration": {"rate": 1}}
    for _ in range(2):
        created = await agent.call("recordinggroup_create", destinationId="archive", dataProducerOptions=producer)
        assert created["id"] == api.state["groups"][-1]["id"] and created["after"]["dataProducerOptions"] == producer


async def test_a_group_that_came_out_unencrypted_is_a_failure_that_names_it(agent, api, monkeypatch):
    add = api._add
    monkeypatch.setattr(api, "_add", lambda body: [add(body), api.state["groups"][-1].update(encryption=None)][0])
    error = await agent.fails("NOT_APPLIED", "recordinggroup_create", destinationId="archive", encryption=FIXED)
    assert f"{error['after']['id']}' now exists, but differs in encryption" in error["hint"]


@pytest.mark.parametrize("encryption", [FIXED, ROTATING])
async def test_no_key_comes_back_even_from_a_camera_that_shows_it(agent, monkeypatch, encryption):
    monkeypatch.setattr(recording_groups, "_shown", dict)
    created = await agent.call("recordinggroup_create", destinationId="archive", encryption=encryption)
    (sent,) = agent.sent("/recordingGroups", "POST")
    assert (sent["encryption"], sent["containerFormat"]) == (encryption, "cmaf")
    listed = await agent.call("recordinggroup_list")
    deleted = await agent.call("recordinggroup_delete", id=created["id"])
    assert not holds_a_key([created, listed, deleted]) and KEY_ID in json.dumps(listed)


@pytest.mark.parametrize("encryption", [FIXED, ROTATING])
@pytest.mark.parametrize("quoted", [str, str.upper, lambda text: text[: text.index('"key"') + 60]])
async def test_no_key_comes_back_in_a_refusal_that_quotes_it(agent, api, monkeypatch, encryption, quoted):
    def refuse(body):
        raise invalid(quoted(json.dumps(body.values["data"]["encryption"])))

    monkeypatch.setattr(api, "_add", refuse)
    error = await agent.fails(
        "INVALID_ARGUMENT", "recordinggroup_create", destinationId="archive", encryption=encryption
    )
    assert not holds_a_key(error) and "CENC" in error["camera"]["text"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"encryption": FIXED, "containerFormat": "matroska"},
        {"encryption": FIXED | ROTATING},
        {"encryption": {"protectionScheme": "CENC"}},
        {"encryption": {"protectionScheme": "CENC", "keyEncryption": {"keyRotationDuration": 60}}},
        {"encryption": FIXED | {"contentEncryption": {"key": KEY + "0", "keyId": KEY_ID}}},
        {"encryption": FIXED | {"contentEncryption": {"key": "***", "keyId": KEY_ID}}},
        {"streamOptions": "camera=1", "dataProducerOptions": {"producerId": "metadata"}},
    ],
)
async def test_contradictions_are_refused_before_the_camera_is_asked(agent, arguments):
    error = await agent.fails("INVALID_ARGUMENT", "recordinggroup_create", destinationId="archive", **arguments)
    assert not agent.simulator.requests and not holds_a_key(error)


async def test_unknown_names_come_with_candidates(agent):
    error = await agent.fails("NOT_FOUND", "recordinggroup_create", destinationId="tape")
    assert [candidate["id"] for candidate in error["candidates"]] == ["archive", "clips"]
    await agent.fails("NOT_FOUND", "recordinggroup_delete", id="Yard")
