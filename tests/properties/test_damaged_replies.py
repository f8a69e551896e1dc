"""A reply with one part missing or of another type may make a tool fail, but never with INTERNAL."""

from collections import Counter
from dataclasses import replace

import pytest

from edgemcp.vapix import client
from edgemcp.vapix.connection import Connection
from tests.support.catalog import CATALOG
from tests.support.odd import damages, some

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
