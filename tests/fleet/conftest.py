import pytest

from tests.support.agent import in_own_task
from tests.support.fleet import small_site


@pytest.fixture
async def site(tmp_path):
    async with in_own_task(small_site(tmp_path)) as site:
        yield site
