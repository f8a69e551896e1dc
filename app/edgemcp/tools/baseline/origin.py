"""Tells from the change log whether a difference was made through EdgeMCP, and by whom."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import Any

from edgemcp.baseline.diff import Difference
from edgemcp.baseline.document import Document
from edgemcp.baseline.store import Baseline
from edgemcp.common.json import Json, matches_subset, to_text
from edgemcp.guard.changes import Change
from edgemcp.guard.policy import is_in_scope
from edgemcp.tools import Context

WRITERS: dict[str, tuple[str, ...]] = {
    "apps": ("apps", "analytics"),
    "time": ("network",),
    "image": ("imaging", "streaming", "ptz", "overlays", "security", "metadata"),
    "streams": ("streaming", "imaging", "storage"),
    "overlays": ("overlays", "imaging", "camstreamer", "ptz"),
    "recording": ("storage", "streaming"),
    "ports": ("io", "events"),
    "mqtt": ("mqtt", "metadata"),
    "presets": ("ptz", "imaging"),
    "tours": ("ptz", "imaging"),
    "scenarios": ("analytics", "imaging", "ptz"),
    "schedules": ("events",),
    "rules": ("events", "analytics", "ptz", "audio", "storage"),
    "firmware": (),
    "masks": ("security", "imaging", "ptz"),
    "accounts": (),
    "network": ("network",),
}
"""The toolsets whose writes can change a section, if only as a side effect."""
_WRITE_ANYTHING = ("parameters", "device", "apps", "baseline", "changes")
_LONGEST_WRITE_SECONDS = 60
_MOST_LISTED = 5


def origin_of(ctx: Context, difference: Difference, since: Baseline, now: Document, log: list[Change]) -> Json:
    """`yes` takes a verified change that shows this very value, and `no` a whole log in which nothing could have.

    `since` is the last baseline with another value, and `log` has the oldest change first.
    """
    # By their order and not each by its time, since the clock may have been set back.
    later = list(dropwhile(lambda change: change.time < since.time, log))
    possible = [change for change in later if _may_write(ctx, change, difference.section)]
    last = next((change for change in reversed(possible) if _touches(change, difference)), None)
    if last and _is_visible(ctx, last) and _proves(last, difference, now):
        return {"through_edgemcp": "yes", "by": last.caller, "tool": last.tool, "change_id": last.id}
    under_way = [
        change
        for change in log[: len(log) - len(later)]
        if change.time > since.time - _LONGEST_WRITE_SECONDS
        and _may_write(ctx, change, difference.section)
        and (change.facts.get("verified") is not True or _shows_new_state(change, difference))
    ]
    is_log_whole = bool(log) and log[0].time <= since.stored  # The oldest changes are dropped first.
    if is_log_whole and not possible and not under_way:
        return {"through_edgemcp": "no"}
    listed = [change.id for change in under_way + possible if _is_visible(ctx, change)][-_MOST_LISTED:]
    return {"through_edgemcp": "unknown"} | ({"possible_change_ids": listed} if listed else {})


def _may_write(ctx: Context, change: Change, section: str) -> bool:
    tool = ctx.tools.catalog.get(change.tool)
    return tool is None or (not tool.changes_store and tool.toolset in (*WRITERS[section], *_WRITE_ANYTHING))


def _is_visible(ctx: Context, change: Change) -> bool:
    return change.tool in ctx.tools.catalog and is_in_scope(ctx.caller, ctx.tools.catalog[change.tool])


def _touches(change: Change, difference: Difference) -> bool:
    if difference.setting:
        return _values(change, "before", difference) != _values(change, "after", difference)
    return _names_item(change, difference) or _shows_new_state(change, difference)


def _proves(change: Change, difference: Difference, now: Document) -> bool:
    if change.facts.get("verified") is not True or not _shows_new_state(change, difference):
        return False
    if not difference.setting:
        return True
    # A setting's name can recur in other items. Then the change must say which one it was about.
    rivals = [
        Difference(section, item, difference.setting, None, None).value_in(now)
        for section, items in now.sections.items()
        for item in items
        if (section, item) != (difference.section, difference.item)
    ]
    went_from_old = _values(change, "before", difference) == {_plain(difference.old)}
    return _names_item(change, difference) or (went_from_old and difference.new not in rivals)


def _shows_new_state(change: Change, difference: Difference) -> bool:
    if difference.setting:
        return _values(change, "after", difference) == {_plain(difference.new)}
    before, after = change.facts.get("before"), change.facts.get("after")
    there, absent, item = (after, before, difference.new) if difference.old is None else (before, after, difference.old)
    # Overlays have no names, so they are known by their content. Named items can be alike and yet not the same.
    is_this_item = matches_subset(there, item) if difference.section == "overlays" else _names_item(change, difference)
    return isinstance(there, dict) and not absent and is_this_item


def _names_item(change: Change, difference: Difference) -> bool:
    """A subject such as `stream profile "Low"` must name the kind too, since a rule may also be called Low."""
    kind, _, name = str(change.facts.get("subject")).partition('"')
    return difference.section.removesuffix("s") in kind.lower() and name.startswith(f'{difference.item}"')


def _values(change: Change, state: str, difference: Difference) -> set[str]:
    """The values under the setting's name in a change's `before` or `after`, which may spell out a longer path."""
    ending = f".{'.'.join(difference.setting)}".lower()
    return {_plain(value) for path, value in _leaves(change.facts.get(state), "") if path.lower().endswith(ending)}


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for name, member in value.items():
            yield from _leaves(member, f"{path}.{name}")
    else:
        yield path, value


def _plain(value: Any) -> str:
    """A parameter is text in one place and a number in another."""
    return value if isinstance(value, str) else to_text(value)
