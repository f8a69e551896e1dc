"""What real devices said about their storage destinations.

One request has several recorded replies, as the list changed, so each test plays some of them in an order.
They were recorded under v1beta, which these devices accept beside the v1 that they announce.
"""

import json

import pytest

from edgemcp.simulator.wire import text_reply

pytestmark = pytest.mark.parametrize(
    "device",
    [
        *("D2210-VE-11.11.192", "D2210-VE-12.9.57", "D6310-12.9.57", "M1075-L-11.11.192", "M1075-L-12.9.57"),
        *("P3245-LVE-11.11.192", "Q1951-E-11.11.192"),
    ],
)

BASE = "/config/rest/remote-object-storage/v1"
RECORDED = (
    *("added", "duplicate", "removed", "unknown", "invalid", "added with description", "listed"),
    *("azure set", "description set", "listed after update", "empty"),
)
ID = "my_destination_id"
AZURE = {"container": "my-container", "sas": "my-sas", "url": "https://s3.eu-north-1.amazonaws.com/"}


class Sequence:
    """Answers only the request that is due, and only if its body is the recorded one."""

    def __init__(self, exchanges, discovery):
        self.due = exchanges
        self.discovery = discovery

    def handler(self, path):
        if path == "/config/discover" and self.discovery:
            return lambda _: text_reply(self.discovery["response"]["body"], content_type="application/json")
        return self.answer if path.startswith(BASE) else None

    def answer(self, request):
        exchange = self.due.pop(0)
        asked, response = exchange["request"], exchange["response"]
        assert (request.method, request.path) == (asked["method"], asked["path"].replace("v1beta", "v1"))
        assert request.json == json.loads(asked.get("body") or "null")
        return text_reply(response["body"], response["status"], "application/json")


@pytest.fixture
def play(simulator, captures, device):
    lines = map(json.loads, (captures / f"{device}.jsonl").read_bytes().splitlines())
    exchanges = [line for line in lines if "request" in line]
    named = dict(zip(RECORDED, (each for each in exchanges if each["request"]["path"].startswith(BASE)), strict=True))
    discovery = next((each for each in exchanges if each["request"]["path"] == "/config/discover"), None)

    def load(*names):
        simulator.replay = Sequence([named[name] for name in names], discovery)

    return load


async def test_the_life_of_a_destination(agent, play):
    play("empty", "added with description", "listed")
    added = await agent.call("remotestorage_add", id=ID, description="my-description", azure=AZURE)
    assert added["after"]["azure"] == AZURE | {"sas": "***", "sharedKey": "", "accountName": ""}
    play("listed")
    assert await agent.call("remotestorage_list") == {"destinations": [added["after"]]}
    play("listed", "azure set", "description set", "listed after update")
    changes = {"description": "my-description-updated", "azure": {"sas": "my-updated-sas"}}
    updated = await agent.call("remotestorage_update", id=ID, **changes)
    assert updated["after"]["description"] == changes["description"] and updated["verified"] is None
    play("listed after update", "removed", "empty")
    assert (await agent.call("remotestorage_remove", id=ID))["verified"] is True
    play("empty")
    assert await agent.call("remotestorage_list") == {"destinations": []}


async def test_an_acknowledged_addition_counts_only_once_it_is_listed(agent, play):
    play("empty", "added", "empty")
    await agent.fails("NOT_APPLIED", "remotestorage_add", id=ID, azure=AZURE)


async def test_refusals(agent, play):
    play("listed", "duplicate")
    duplicate = await agent.fails("INVALID_ARGUMENT", "remotestorage_add", id=ID, azure=AZURE)
    assert "already exists" in duplicate["message"]
    play("empty", "invalid")
    invalid = await agent.fails("INVALID_ARGUMENT", "remotestorage_add", id=ID, azure=AZURE | {"sas": ""})
    assert "sas cannot be empty" in invalid["message"]
    play("listed", "unknown")
    assert (await agent.fails("NOT_FOUND", "remotestorage_remove", id=ID))["camera"]["code"] == 2


async def test_what_was_not_recorded_is_not_an_empty_list(agent, replay, device):
    replay(device)
    for tool in ("recordinggroup_list", "remotestorage_get_failover", "netpairing_list", "camerapairing_list"):
        await agent.fails("NOT_SUPPORTED", tool)
