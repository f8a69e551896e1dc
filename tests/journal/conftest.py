import pytest

from edgemcp.journal import running
from tests.support.journal import Watching, until


@pytest.fixture(autouse=True)
def _quick_reconnects(monkeypatch):
    monkeypatch.setattr(running, "FIRST_PAUSE", 0.02)


@pytest.fixture
async def watching(agent, simulator):
    """The journal runs and listens."""
    async with agent.core.journaling():
        watching = Watching(agent, simulator)
        await until(lambda: watching.journal.is_listening("events"))
        await watching.heard()
        yield watching
