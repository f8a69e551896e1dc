"""The events of real cameras, in the order in which they were captured."""

import json
from dataclasses import replace

import pytest
from defusedxml.ElementTree import fromstring

from edgemcp.camera.events.model import Event
from edgemcp.journal.episodes import Episodes
from edgemcp.journal.labels import Labels


def events_in(path):
    texts = [json.loads(line).get("event", "") for line in path.read_text(encoding="utf-8").splitlines()]
    from_json = [Event.from_json(json.loads(text)["params"]) for text in texts if text.startswith("{")]
    roots = [fromstring(text.encode()) for text in texts if text.startswith("<")]
    return from_json + [Event.from_xml(node) for root in roots for node in root.iterfind(".//{*}NotificationMessage")]


@pytest.mark.parametrize("as_on_the_websocket", [False, True])
async def test_real_events(agent, captures, as_on_the_websocket):
    events = events_in(captures / "kane610-mixed.jsonl") + events_in(captures / "acap-rs-mixed.jsonl")
    journal, camera = agent.core.journal, agent.core.camera
    async with journal.listening(camera, "events", trusted_for=60) as feed:
        episodes = Episodes(feed, Labels(), lambda: False)
        for event in events:
            episodes.take(replace(event, operation=None) if as_on_the_websocket else event, journal.clock.now())
        result = await agent.call("events_search", limit=200)
    assert len(events) == 31
    assert sorted((each["kind"], each["scenario"], each.get("ongoing", False)) for each in result["events"]) == [
        ("motion", "VMD/Camera1Profile1", True),
        ("motion", "VMD/Camera1Profile2", True),
        ("pir", "PIR sensor", True),
        ("ptz_move", "PTZController/Move/Channel_1", False),
        ("ptz_preset", "Preset 2", False),
        ("ptz_preset", "Preset 3", False),
    ]
    assert [each["scenario"] for each in result["already_active"]] == ["Preset 1"]
