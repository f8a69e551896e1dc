"""A reply with one part missing or of another type may make a tool fail, but never with INTERNAL."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from edgemcp.vapix import client
from edgemcp.vapix.connection import Connection
from tests.support.catalog import CATALOG
from tests.support.odd import damages, replaced, some
from tests.support.writes import prepare_masks

TOOLS = [tool for tool in CATALOG.values() if tool.evidence]


class Tape:
    """Records a healthy call's replies, and plays them again. Any other request goes to the simulator."""

    def __init__(self, monkeypatch):
        self.recorded, self.playing, send = [], [], Connection.send

        async def play(connection, request):
            for at, reply in enumerate(self.playing):
                if reply.request == request:
                    return self.playing.pop(at)
            self.recorded.append(reply := await send(connection, request))
            return reply

        monkeypatch.setattr(Connection, "send", play)
        monkeypatch.setattr(client, "REMEMBER_SECONDS", -1)


@pytest.mark.parametrize("toolset", sorted({tool.toolset for tool in TOOLS}))
async def test_one_damaged_part(toolset, agent, simulator, trial, monkeypatch):
    tape, dispatcher, seen = Tape(monkeypatch), agent.core.dispatcher, Counter()
    for tool in (each for each in TOOLS if each.toolset == toolset):
        simulator.device.factory_default()
        prepare_masks(tool, agent)
        tape.recorded, tape.playing = [], []
        await trial.call(dispatcher, tool.name, tool.example)
        healthy = list(tape.recorded)
        # A reply that several tools get, such as discovery or the time, is damaged for the first two of them.
        texts = {at: reply.text for at, reply in enumerate(healthy) if reply.content_type != "image/jpeg"}
        texts = {at: text for at, text in texts.items() if seen[healthy[at].request.path, len(text)] < 2}
        seen.update({(healthy[at].request.path, len(text)) for at, text in texts.items()})
        cases = [(at, *damage) for at, text in texts.items() for damage in damages(text)]
        for at, change, damaged in some(cases, 6 if tool.is_read_only else 2, tool.name):
            tape.playing = [*healthy[:at], replace(healthy[at], body=damaged().encode()), *healthy[at + 1 :]]
            await trial.call(dispatcher, tool.name, tool.example, (at, healthy[at].request.path, change))
    trial.conclude()


@pytest.mark.parametrize(
    ("tool", "method", "path", "value"),
    [
        ("autofocus", "getCapabilities", ("optics", 0, "capabilities"), None),
        ("mqtt_configure_client", "getClientStatus", ("config", "lastWillTestament"), "x"),
        ("mqtt_configure_client", "getClientStatus", ("config", "server", "protocol"), []),
        ("ntp_set_client_configuration", "getNTPInfo", ("client", "staticServers"), "192.0.2.1"),
        ("ntp_set_client_configuration", "getNTPInfo", ("client", "minpoll"), {}),
        ("overlay_add_image", "list", ("imageFiles",), [None]),
        ("overlay_set_text", "list", ("textOverlays", 0, "position"), [[]]),
    ],
)
async def test_no_write_is_computed_from_a_part_of_another_type(tool, method, path, value, agent, monkeypatch):
    send, writes = Connection.send, []

    async def damage(connection, request):
        writes.extend([request] if request.write else [])
        reply = await send(connection, request)
        if f'"{method}"' not in reply.text:
            return reply
        return replace(reply, body=json.dumps(replaced(json.loads(reply.text), ("data", *path), value)).encode())

    monkeypatch.setattr(Connection, "send", damage)
    await agent.fails("BAD_REPLY", tool, **CATALOG[tool].example)
    assert not writes
