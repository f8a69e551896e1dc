from types import SimpleNamespace

import pytest

from edgemcp.watch.engine.observations import Backlog, Observation


@pytest.mark.parametrize(
    ("waiting", "seconds", "is_due"), [(4, 290, False), (4, 310, True), (20, 50, False), (20, 70, True)]
)
def test_a_few_observations_wait_longer_for_the_flash_than_many(waiting, seconds, is_due):
    backlog = Backlog(None, None)
    for moment in range(waiting):
        backlog.add(Observation(SimpleNamespace(name="lot"), moment, {}, {}, "completed", "no_match"))
    backlog._flushed_at -= seconds
    assert backlog.is_due is is_due
