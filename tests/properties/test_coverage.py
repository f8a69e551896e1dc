"""Whatever befalls the camera, a period that is called complete holds exactly the events that were fired."""

import asyncio
import os
import random
from collections import Counter
from itertools import combinations, pairwise

import pytest

from edgemcp.journal import feed, running
from edgemcp.journal.clock import millis, moment
from edgemcp.simulator.apis.applications import Applications
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics
from edgemcp.simulator.faults import Fault, stalled
from edgemcp.watch.engine import observer
from edgemcp.watch.engine import running as engine
from tests.support.events import socket_of
from tests.support.journal import until
from tests.support.watch import watches

SEEDS = range(int(os.environ.get("COVERAGE_SEEDS", "2")))
SCENARIOS = {"object": "Yard intrusion", "tampering": "Camera tampering"}


@pytest.fixture(autouse=True)
def _small_limits(monkeypatch):
    monkeypatch.setattr(running, "FIRST_PAUSE", 0.02)
    monkeypatch.setattr(engine, "TICK_SECONDS", 0.02)
    monkeypatch.setattr(engine, "IDLE_TICK_SECONDS", 0.02)
    monkeypatch.setattr(feed, "MOST_PER_SECOND", 30)
    monkeypatch.setattr(observer, "ALERTS_PER_MINUTE", 10_000)


class Story:
    """Makes things happen, and notes by the camera's clock what a working detector would have reported."""

    def __init__(self, agent, watching, host_clock, dice, is_on_camera):
        self.is_on_camera = is_on_camera
        self.host_clock = host_clock
        self.agent, self.watching, self.dice = agent, watching, dice
        self.simulator, self.journal = watching.simulator, watching.journal
        self.device = self.simulator.device
        self.happened, self.edges = [], []

    def now(self):
        """As an event is dated: by the camera's stamp, but never in what a PC takes for the camera's future."""
        return min(millis(self.device.now()), self.journal.clock.now())

    def happen(self, kind):
        self.happened.append((kind, self.now()))
        if kind == "tampering":
            self.watching.fire("tns1:VideoSource/tnsaxis:Tampering", {"tampering": "1"}, {"channel": "1"})
        elif self.device.api(ObjectAnalytics).is_running:
            self.watching.pass_by()

    async def edge(self):
        """Notes a bound for periods. No event is fired close to one."""
        await asyncio.sleep(0.005)
        self.edges.append(self.now())
        await asyncio.sleep(0.005)

    async def settle(self):
        """Waits until the journal has heard everything and has checked the detectors."""
        now = self.journal.clock.now()
        await until(lambda: "events" in self.journal.feeds and self.journal.feeds["events"].alive > now)
        await self.journal.detectors.catch_up(self.agent.core.camera)

    async def calm(self):
        for kind in self.dice.choices(list(SCENARIOS), k=self.dice.randint(1, 4)):
            self.happen(kind)

    async def stopped_app(self):
        statuses, name = self.device.api(Applications).state["statuses"], ObjectAnalytics.package.name
        statuses[name] = "Stopped"
        self.happen("object")
        await self.calm()
        await self.settle()  # The stop lasts for at least one check. A shorter one cannot be seen.
        statuses[name] = "Running"

    async def dropped_link(self):
        socket, self.simulator.fault = socket_of(self.simulator, "ws-data-stream"), Fault("500", "ws-data-stream")
        socket.abort()
        await self.calm()
        await until(lambda: "events" in self.journal.troubles)
        await self.calm()
        self.simulator.fault = None

    async def stall(self):
        with stalled(self.simulator.requests):
            await self.calm()
            await self.edge()
            await self.calm()

    async def flood(self):
        for _ in range(250):
            self.happen("tampering")
        self.happen("object")

    async def clock_step(self):
        """On the camera its clock is ours too. On a PC it steps alone, and we know it only to about a second."""
        self.device.step_clock(seconds := self.dice.choice([60, 3600]))
        if self.is_on_camera:
            self.host_clock.step(seconds)
        else:
            self.happen("object")
            await until(lambda: abs(self.journal.clock.now() - millis(self.device.now())) < 5000)
        await self.settle()

    async def tell(self):
        mishaps = [self.stopped_app, self.dropped_link, self.stall, self.flood, self.clock_step]
        self.dice.shuffle(mishaps)
        for step in (self.calm, *(each for mishap in mishaps for each in (mishap, self.calm))):
            await self.edge()
            await step()
            await self.settle()
        await self.edge()
        await self.settle()


async def answers(agent, kind, start, end):
    """Yields the name, the total and the coverage of each way to ask."""
    period = {"start": start, "end": end}
    questions = {
        "search": ("events_search", {"scenario": SCENARIOS[kind]}),
        "statistics": ("events_stats", {"scenario": SCENARIOS[kind]}),
        "alerts": ("alert_query", {"show": "stats", "monitor": kind}),
        "report": ("generate_report", {"period": "custom", "source": "events", "scenario": SCENARIOS[kind]}),
    }
    for name, (tool, arguments) in questions.items():
        result = await agent.call(tool, **period, **arguments)
        yield name, result["total"], result["coverage"]


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_complete_period_holds_exactly_what_happened(agent, simulator, host_clock, seed):
    dice = random.Random(seed)
    async with watches(agent, simulator) as watching:
        subscriptions = list(simulator.requests)  # Each call clears the list, and the story needs the open sockets.
        for kind, scenario in SCENARIOS.items():
            trigger = {"type": "events", "kinds": [kind], "scenario": scenario}
            await agent.call("use_case_register", name=f"my_{kind}", trigger=trigger, cooldown_seconds=0)
            await agent.call("monitor_ctl", action="register", name=kind, use_case=f"my_{kind}")
        simulator.requests.extend(subscriptions)
        story = Story(agent, watching, host_clock, dice, is_on_camera=seed % 2 == 0)
        await story.tell()
        edges, complete, incomplete = story.edges, Counter(), Counter()
        for start, end in [*pairwise(edges), *dice.sample(list(combinations(edges, 2)), 4)]:
            bounds = [moment(each, watching.journal.clock.zone).isoformat() for each in (start, end)]
            for kind in SCENARIOS:
                expected = sum(what == kind and start <= when < end for what, when in story.happened)
                async for name, total, coverage in answers(agent, kind, *bounds):
                    assert not coverage["complete"] or total == expected, (name, kind, coverage)
                    (complete if coverage["complete"] else incomplete)[name] += 1
    assert len(complete) == len(incomplete) == 4 and min(complete.values()) >= 10, (complete, incomplete)
