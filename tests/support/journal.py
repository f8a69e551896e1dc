import asyncio

from edgemcp.journal.detectors import Detector
from edgemcp.journal.lineups import Checked, Lineup
from edgemcp.journal.schema import id_of
from edgemcp.simulator.apis.event_bus import EventBus
from edgemcp.simulator.apis.object_analytics import ObjectAnalytics


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.005)


def configure(agent, **settings):
    agent.core.store.save(agent.core.store.current.changed(settings))


class Watching:
    def __init__(self, agent, simulator):
        self.simulator, self.journal = simulator, agent.core.journal

    def fire(self, topic, data, source=None):
        self.simulator.device.api(EventBus).fire(topic, data, source)

    def alarm(self, scenario=1, *, active=True):
        self.simulator.device.api(ObjectAnalytics).trigger(scenario, active=active)

    def pass_by(self, scenario=1):
        self.alarm(scenario)
        self.alarm(scenario, active=False)

    async def heard(self, name="events"):
        """Until all that was sent so far has been taken in: a whole round must begin and end."""
        for _ in range(2):
            alive = self.journal.feeds[name].alive
            await until(lambda alive=alive: self.journal.feeds[name].alive > alive)


async def store(agent, listening, events, kind="motion", scenario="Yard"):
    """Writes spans and (start, end) events, in milliseconds, straight into the journal."""
    core, stream = agent.core, id_of(kind, scenario)

    def write(db):
        db.execute(
            "INSERT OR IGNORE INTO streams (id, kind, scenario, topic) VALUES (?, ?, ?, '')", (stream, kind, scenario)
        )
        db.executemany("INSERT INTO listening (feed, start, end) VALUES ('events', ?, ?)", listening)
        lineup = Lineup(frozenset([Detector((kind,), scenario, "", None, None, is_running=True)]))
        for statement in (each for span in listening for each in Checked(*span, lineup).statements()):
            db.execute(*statement)
        db.executemany(f"INSERT INTO events (stream, start, end) VALUES ({stream}, ?, ?)", events)

    await core.journal.read(core.camera, write)
