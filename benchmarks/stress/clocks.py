"""Clocks that boot at 1970 or step. libfaketime sets the server's, and leaves its monotonic clock alone."""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.stress.rig import eventually, refusal
from edgemcp.simulator.apis.clock import Clock
from edgemcp.simulator.apis.event_bus import EventBus

YEAR = 365 * 86400
_TAMPERING = "events JOIN streams ON streams.id = stream WHERE kind = 'tampering'"
_TIDY_SECONDS = 25
"""Long enough for one round of the journal's pruning and one of the schedules."""


def _to_1970():
    return 3600 - round(time.time())


def _set_clocks(rig, *, host, camera):
    """Each is so many seconds ahead of the real time."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    assert library, "These scenarios need libfaketime: apt-get install libfaketime"
    draft, file = rig.folder / "faketime.draft", rig.folder / "faketime"
    draft.write_text(f"{host:+d}\n")
    draft.replace(file)
    rig.variables = {
        "LD_PRELOAD": str(library),
        "FAKETIME_TIMESTAMP_FILE": str(file),
        "FAKETIME_NO_CACHE": "1",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        "NO_FAKE_STAT": "1",
    }
    rig.simulator.device.clock_error = timedelta(seconds=camera)


async def _alert(rig):
    """Sets the monitor off, and returns the alert's time in seconds."""
    before = len(await rig.rows("SELECT time FROM alerts"))
    rig.simulator.device.api(EventBus).fire("tns1:VideoSource/tnsaxis:Tampering", {"tampering": "1"}, {"channel": "1"})

    async def has_alerted():
        return len(await rig.rows("SELECT time FROM alerts")) > before

    await eventually(has_alerted, 30)
    return (await rig.rows("SELECT time FROM alerts ORDER BY id DESC LIMIT 1"))[0][0] / 1000


async def _add_rows(rig):
    await _alert(rig)
    await rig.call("set_param", param="Image.I0.Name", value=f"name {rig.chance.random()}")


async def _counts(rig):
    stored = [len(await rig.rows(f"SELECT 1 FROM {table}")) for table in (_TAMPERING, "alerts")]
    writes = (await rig.get("audit.cgi?kind=write&tool=set_param"))["rows"]
    return [*stored, len(writes), sum(row["undoable"] for row in writes)]


async def _restart(rig, error):
    await rig.kill()
    _set_clocks(rig, host=error, camera=error)
    await rig.start()
    await eventually(rig.is_listening)


async def _set_up(rig):
    _set_clocks(rig, host=0, camera=0)
    await rig.set_up()


async def _key_for(rig, seconds):
    expires = datetime.now(UTC) + timedelta(seconds=seconds)
    return (await rig.post("keys.cgi", {"name": f"for {seconds} s", "expires": expires.isoformat()}))["key"]


async def a_year_ahead(rig):
    await _set_up(rig)
    key = await _key_for(rig, 86400)
    await _add_rows(rig)
    _set_clocks(rig, host=YEAR, camera=YEAR)
    await _add_rows(rig)
    assert "365 days ahead" in await rig.problems()
    await refusal(rig.call("get_time", key=key))
    await asyncio.sleep(_TIDY_SECONDS)
    await _restart(rig, YEAR)
    await _add_rows(rig)
    await asyncio.sleep(_TIDY_SECONDS)
    assert "365 days later" in await rig.problems()
    _set_clocks(rig, host=0, camera=0)
    await rig.call("get_time", key=key)
    assert (found := (await _counts(rig), await rig.problems())) == ([3] * 4, ""), found
    return "named in the status, also after a restart; nothing deleted; the key works again"


async def boots_at_1970(rig):
    await _set_up(rig)
    expired, valid = await _key_for(rig, 3), await _key_for(rig, 86400)
    await _add_rows(rig)
    await asyncio.sleep(3)
    await refusal(rig.call("get_time", key=expired))
    await _restart(rig, _to_1970())
    assert "expired" in (await refusal(rig.call("get_time", key=expired))).message
    await rig.call("get_time", key=valid)
    assert "has not been set" in await rig.problems()
    await _add_rows(rig)
    _set_clocks(rig, host=0, camera=0)
    await asyncio.sleep(_TIDY_SECONDS)
    await _add_rows(rig)
    assert (found := (await _counts(rig), await rig.problems())) == ([3] * 4, ""), found
    return "named in the status; the expired key stays expired; nothing deleted after the step to now"


async def one_of_two_steps(rig):
    _set_clocks(rig, host=0, camera=_to_1970())
    await rig.set_up()
    for host in (0, 5 * 3600, -YEAR, 0):
        _set_clocks(rig, host=host, camera=0)
        fired = time.time()
        assert abs((dated := await _alert(rig)) - fired) < 5, (host, dated, fired)
    return "4 of 4 alerts dated right after a step of the camera or the host"


async def an_hour_fast(rig):
    await _set_up(rig)
    due = (datetime.now(UTC) + timedelta(seconds=100)).replace(second=0, microsecond=0)
    at = f"{rig.simulator.device.api(Clock).local(due):%H:%M}"
    await rig.call("report_schedule", action="set", name="daily", at=at)

    async def reports():
        return (await rig.call("report_list"))["reports"]

    _set_clocks(rig, host=3600, camera=3600)
    await asyncio.sleep(_TIDY_SECONDS)
    assert not await reports()
    _set_clocks(rig, host=0, camera=0)
    await eventually(reports, 150)
    late = time.time() - due.timestamp()
    assert late > -3 and len(await reports()) == 1, late
    return f"no report early; one {late:.0f} s after it was due"
