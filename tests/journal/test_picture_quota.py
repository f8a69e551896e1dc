"""Stored pictures and events each stay within their own quota."""

import time

from edgemcp.journal import running
from edgemcp.settings import SettingsStore
from tests.support.journal import configure, store

HOUR = 3_600_000


async def fill(agent, pictures):
    """Stores 100 events, and so many later pictures of 100 KB."""
    now, core = int(time.time() * 1000), agent.core
    await store(agent, [(now - 2 * HOUR, now)], [(now - HOUR + at, now - HOUR + at) for at in range(100)])
    rows = [(now - pictures + number,) for number in range(pictures)]
    await core.journal.read(
        core.camera,
        lambda db: db.executemany("INSERT INTO thumbnails (start, jpeg) VALUES (?, zeroblob(100000))", rows),
    )
    await running.tidy(core.journal, core.camera, [])
    kept = await core.journal.read(core.camera, lambda db: db.execute("SELECT start FROM thumbnails").fetchall())
    return rows, sorted(map(tuple, kept))


async def test_pictures_push_out_only_older_pictures(agent):
    configure(agent, journalMegabytes=1, journalPictureMegabytes=3)
    stored, kept = await fill(agent, 60)
    assert kept == stored[-28:]
    result = await agent.call("events_stats", start="-90m", end="-10s")
    assert (result["total"], result["coverage"]["complete"]) == (100, True)
    assert (await agent.core.journal.status())["bytes"] < 3_200_000


def test_a_file_without_the_quota_keeps_the_room_that_its_pictures_had(tmp_path):
    settings = SettingsStore(tmp_path)
    settings.path.write_text('{"journalMegabytes": 900}')
    assert (settings.current.journal_picture_megabytes, settings.current.journal_thumbnails) == (900, False)
    settings.save(settings.current.changed({"journalMegabytes": 5}))
    assert settings.current.journal_picture_megabytes == 900


def test_damaged_settings_lower_no_quota(tmp_path):
    settings = SettingsStore(tmp_path)
    settings.path.write_text('{"journalMegabytes": "many"}')
    assert "journalPictureMegabytes" not in settings.problem
    assert settings.current.journal_picture_megabytes == 10_000
