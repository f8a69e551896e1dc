"""The audit and the changes are pruned by the time that has really run."""

import pytest

from edgemcp.guard.audit import KEPT_DAYS
from edgemcp.storage.clock import DAY


async def kept_after_a_write(agent, name):
    await agent.call("set_param", param="Image.I0.Name", value=name)
    query = "SELECT (SELECT count(*) FROM audit WHERE kind = 'write'), count(*) FROM changes"
    return tuple(await agent.core.safeguards.database.run(lambda db: db.execute(query).fetchone()))


@pytest.mark.parametrize("step", [365 * DAY, -1_700_000_000])
async def test_a_wrong_clock_deletes_nothing(agent, host_clock, step):
    await kept_after_a_write(agent, "before")
    for count, seconds in ((2, step), (3, -step)):
        host_clock.step(seconds)
        agent.core.safeguards.clock.now()
        host_clock.run(2 * DAY)
        assert await kept_after_a_write(agent, f"name {count}") == (count, count)


async def test_what_is_really_old_is_deleted(agent, host_clock):
    await kept_after_a_write(agent, "old")
    host_clock.run((KEPT_DAYS + 1) * DAY)
    assert await kept_after_a_write(agent, "new") == (1, 1)
