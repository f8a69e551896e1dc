"""Edits of the watches from two processes on one data folder."""

from contextlib import asynccontextmanager

import pytest

from edgemcp.baseline.store import Baselines, open_baselines
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.files import Files
from edgemcp.journal.store import Journal
from edgemcp.settings import Settings
from edgemcp.watch.setup.definitions import UseCase
from edgemcp.watch.setup.editing import editing
from edgemcp.watch.store import Watch


@asynccontextmanager
async def process(folder):
    """Opens the watches with their own connection and their own lock on editing, as a process does."""
    watch = Watch(folder, Journal(Files(folder, None), Settings), Baselines(open_baselines(folder)))
    try:
        yield watch
    finally:
        await watch.close()


def use_case(name, kind):
    return UseCase.model_validate({"name": name, "trigger": {"type": "events", "kinds": [kind]}})


@pytest.mark.parametrize("name", ["yard", "gate"], ids=["the same use case", "another use case"])
async def test_an_edit_is_refused_when_another_process_has_edited_meanwhile(agent, tmp_path, name):
    folder = tmp_path / "common"
    folder.mkdir()
    async with process(folder) as ours, process(folder) as theirs:
        camera = agent.core.camera

        async def edit_while_they_do():
            async with editing(ours, camera, "ours") as slow:
                slow.put_use_case(use_case(name, "motion"))
                async with editing(theirs, camera, "theirs") as quick:
                    quick.put_use_case(use_case("yard", "object"))

        with pytest.raises(EdgeError, match="Another process changed the watches") as refusal:
            await edit_while_they_do()
        assert refusal.value.code is Code.BUSY
        assert (await ours.refresh(force=True)).own_use_cases == {"yard": use_case("yard", "object")}

        async with editing(ours, camera, "ours") as again:
            again.put_use_case(use_case(name, "motion"))
        assert (await theirs.refresh()).own_use_cases[name] == use_case(name, "motion")
