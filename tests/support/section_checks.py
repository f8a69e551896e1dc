"""Drives one section of a baseline as a restore does."""

from pydantic import TypeAdapter

from edgemcp.baseline.section import Edit
from edgemcp.vapix.admission import Admission


async def saved(section, camera):
    """Reads the items, which must be stable, fit their type and need no edit."""
    items = await section.read(camera)
    assert items
    assert await section.read(camera) == items
    assert TypeAdapter(dict[str, section.item_type]).validate_python(items) == items
    assert await section.plan(camera, items, items) == []
    return items


async def restore(section, camera, wanted):
    """Plans and applies. Returns the edits, and the reasons for what was left alone as one text."""
    present = await section.read(camera)
    plan = await section.plan(camera.for_call(None, Admission()), present, wanted)
    assert await section.read(camera) == present
    edits = [each for each in plan if isinstance(each, Edit)]
    for edit in edits:
        await edit.apply()
    return edits, " ".join(each.reason for each in plan if not isinstance(each, Edit))
