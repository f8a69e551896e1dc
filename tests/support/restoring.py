"""Reads, plans and applies sections of a baseline, without the tools around them."""

import json

from pydantic import TypeAdapter

from edgemcp.baseline.section import Edit, LeftAlone
from edgemcp.baseline.sections import all_sections
from edgemcp.tools.baseline.rights import RIGHTS
from edgemcp.vapix.admission import Admission


def writable(agent):
    return agent.core.camera.for_call(None, Admission())


async def read(agent, *names):
    """Each item also survives a file, which gives every value as text."""
    found = {name: await all_sections()[name].read(agent.core.camera) for name in names}
    for name, items in found.items():
        adapter = TypeAdapter(all_sections()[name].item_type)
        for item in items.values():
            as_text = json.loads(json.dumps(item), parse_int=str, parse_float=str)
            assert adapter.dump_python(adapter.validate_python(as_text), mode="json", exclude_unset=True) == item
    return found


async def plan(agent, wanted):
    """Plans every section before any is applied, as a restore does. Planning must write nothing."""
    camera, present = agent.core.camera.for_call(None, Admission(is_dry_run=True)), await read(agent, *wanted)
    for name in wanted:
        await all_sections()[name].plan(camera, present[name], wanted[name])
    return [
        each
        for name in wanted
        for each in await all_sections()[name].plan(writable(agent), present[name], wanted[name])
    ]


async def restore(agent, wanted):
    """Returns the edits, none of which may be left alone."""
    edits = await plan(agent, wanted)
    assert all(isinstance(edit, Edit) and edit.right in RIGHTS for edit in edits), edits
    for edit in edits:
        await edit.apply()
    return edits


async def reasons(agent, wanted):
    """Why each item is left alone, where nothing may be edited."""
    edits = await plan(agent, wanted)
    assert all(isinstance(edit, LeftAlone) for edit in edits), edits
    return {edit.item: edit.reason for edit in edits}
