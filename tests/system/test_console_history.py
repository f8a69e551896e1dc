"""The History screen, and erasing the journal."""

import time

import pytest
from playwright.async_api import expect

from edgemcp.camera.parts import unavailable
from edgemcp.errors import Code, EdgeError
from edgemcp.journal.files import Files
from edgemcp.simulator.faults import Fault
from tests.support.console import EVERYWHERE
from tests.support.journal import store

pytest_plugins = ["tests.support.console"]
pytestmark = [pytest.mark.system, pytest.mark.asyncio(loop_scope="module")]

MARKUP = "<img/src=x/onerror=alert(1)><b>&amp;'\"".ljust(64, "W")
MINUTE, HOUR = 60_000, 3_600_000


def ago(hours):
    return int(time.time() * 1000 - hours * HOUR)


def lane(console, title):
    return console.card("Timeline").get_by_role("group", name=title, exact=True)


async def write(console, work):
    core = console.server.core
    return await core.journal.read(core.camera, work)


async def with_a_past(console, place="pc"):
    """Twelve events, and a gap from 12 to 6 hours ago."""
    page = await console.start(place)
    events = [(start, start + 5000) for start in range(ago(3), ago(0), MINUTE)[:12]]
    await store(console.server, [(ago(25), ago(12)), (ago(6), ago(-1))], events, scenario=MARKUP)
    return page


async def test_events_and_gaps_are_told_apart_on_a_phone(console):
    page = await with_a_past(console)
    await page.set_viewport_size({"width": 375, "height": 700})
    await console.open("history")
    await expect(lane(console, "Events").get_by_role("img", name="12 events while listening")).to_be_visible()
    for title in ("Events", "Listening"):
        gap = lane(console, title).get_by_role("img").locator(".unknown")
        await expect(gap).to_contain_text("not listening")
        place = [float((await gap.get_attribute(name)).rstrip("%")) for name in ("x", "width")]
        assert place == pytest.approx([50, 25], abs=0.5)
    await expect(console.card("Latest events")).to_contain_text(MARKUP)
    await console.says("the latest 10 of 12")
    await expect(console.card("Timeline")).not_to_contain_text("Simulated")
    assert await page.locator("main b, main img").count() == 0
    await page.locator("details").evaluate_all("all => all.forEach((each) => each.open = true)")
    assert await page.evaluate("document.documentElement.scrollWidth") == 375

    await write(console, lambda db: db.execute("UPDATE listening SET simulated = 1"))
    await console.control("30 days").check()
    await expect(console.card("Timeline")).to_contain_text("Events by day")
    await expect(console.card("Timeline")).to_contain_text("Simulated")


async def test_gaps_beyond_the_listed_ones_are_hatched_too(console):
    await console.start()
    await store(console.server, [(ago(hour), ago(hour) + 20 * MINUTE) for hour in range(1, 40)], [])
    await console.open("history")
    await console.control("7 days").check()
    await console.says("Not listed: 20 shorter gaps")
    assert await lane(console, "Events").locator(".partly").count() >= 39


async def test_a_plot_is_broken_where_there_are_no_samples(console):
    await console.start()
    times = [*range(ago(24), ago(12), MINUTE), *range(ago(6), ago(0), MINUTE)]

    def samples(db):
        db.execute("INSERT INTO metrics VALUES (1, 'count.door', 'objects'), (2, 'temperature.cpu', 'C')")
        db.executemany("INSERT INTO samples VALUES (1, ?, ?)", [(at, total) for total, at in enumerate(times)])
        db.executemany("INSERT INTO samples VALUES (2, ?, ?)", [(at, 40 + n % 3) for n, at in enumerate(times)])

    await write(console, samples)
    await console.open("history")
    plot = console.card("Metrics").get_by_role("img", name="from 40 to 42 C")
    await expect(plot).to_be_visible()
    lines = await plot.locator(".level").evaluate_all(
        "all => all.map((line) => ['x1', 'x2'].map((name) => parseFloat(line.getAttribute(name))))"
    )
    places = {"before" if right < 50.5 else "after" if left > 74.5 else "in the gap" for left, right in lines}
    assert places == {"before", "after"}
    await console.control("Metric").select_option("count.door")
    await console.says("up to 60 objects counted in one hour")


async def test_recording_gaps_that_are_not_loaded_do_not_look_like_video(console):
    page, offsets = await console.start(), []

    async def endless_gaps(route):
        call = route.request.post_data_json
        if call["tool"] != "recording_coverage":
            return await route.continue_()
        offsets.append(offset := call["arguments"].get("offset", 0))
        result = {
            "start": "2026-01-01T00:00:00+01:00",
            "end": "2026-01-02T00:00:00+01:00",
            "records_locally": True,
            "coverage_percent": 50,
            "gap_count": 24,
            "gaps": [{"start": f"2026-01-01T0{offset}:00:00+01:00", "end": f"2026-01-01T0{offset}:30:00+01:00"}],
            "truncated": {"member": "gaps", "next_offset": offset + 1},
            "unavailable": [unavailable("older video", EdgeError(Code.BUSY, "The card is busy."))],
        }
        return await route.fulfill(json={"ok": True, "result": result})

    await page.route("**/call.cgi", endless_gaps)
    await console.open("history")
    await console.says("those after 2026-01-01 03:30:00 are not loaded")
    await console.says("older video. The card is busy.")
    drawn = lane(console, "Recordings").get_by_role("img")
    await expect(drawn.locator(".no-video")).to_have_count(4)
    await expect(drawn.locator(".unknown")).to_have_text("not loaded")
    assert offsets == [0, 1, 2, 3]


async def test_a_failing_part_shows_its_error_and_no_chart(console, simulator):
    await with_a_past(console)
    simulator.fault = Fault("500", "record/list.cgi")
    await console.open("history")
    await expect(lane(console, "Recordings").locator(".notice.bad")).to_contain_text("500")
    await expect(lane(console, "Recordings").get_by_role("img")).to_have_count(0)
    await expect(lane(console, "Events")).to_contain_text("12 events")


async def test_the_journal_is_changed_and_switched_off(console):
    await with_a_past(console)
    await console.open("history")
    for label in ("Keep licence plates", "Keep thumbnails"):
        await expect(console.control(label)).not_to_be_checked()
    await console.control("Keep thumbnails").check()
    await console.control("Days to keep").fill("7")
    await console.control("Keep a journal").uncheck()
    await console.save("Journal")
    for part in (lane(console, "Events"), console.card("Latest events"), console.card("Metrics")):
        await expect(part).to_contain_text("switched off")
    wanted = {"journalEnabled": False, "journalDays": 7, "journalPlates": False, "journalThumbnails": True}
    assert (await console.server.get("settings.cgi")).items() >= wanted.items()


@EVERYWHERE
async def test_erasing_asks_first_and_is_audited(console, place):
    page = await with_a_past(console, place)
    await console.open("history")
    for verb, left in (("Cancel", "12 events"), ("Erase", "Nothing is known")):
        await console.press("Erase the journal")
        await console.press(verb, page.get_by_role("dialog"))
        await console.press("Refresh")
        await expect(lane(console, "Events")).to_contain_text(left)
    await console.says("The journal is erased.")
    rows = (await console.server.get("audit.cgi?kind=admin"))["rows"]
    assert [row["tool"] for row in rows] == ["erase journal"]


async def test_erasing_is_refused_unless_asked_of_the_process_that_keeps_it(console):
    await with_a_past(console)
    for body in ({}, {"erase": False}, {"erase": 1}):
        assert "erase" in (await console.server.post("journal.cgi", body, 400))["error"]
    other = Files(console.server.core.journal.files.path_for("").parent, None)
    assert other.lock()
    answer = await console.server.post("journal.cgi", {"erase": True}, 503)
    other.unlock()
    assert "another EdgeMCP" in answer["error"]
    assert await write(console, lambda db: db.execute("SELECT count(*) FROM events").fetchone()[0]) == 12
