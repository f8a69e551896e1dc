"""The handover report."""

import asyncio

import pytest
from bs4 import BeautifulSoup

from edgemcp.cli import report
from edgemcp.cli.parser import parse
from edgemcp.errors import EdgeError
from edgemcp.fleet.keeper import CAMERAS_FOLDER
from edgemcp.simulator.faults import Fault
from tests.support.process import free_port

MARKUP = "<b>R&D</b>"


@pytest.fixture
def write_report(simulator, tmp_path, monkeypatch):
    monkeypatch.setenv("EDGEMCP_PASSWORD", simulator.login.password)

    async def write(*flags):
        words = ["report", "--data", tmp_path / "data", "-o", tmp_path / "report.html", *flags]
        assert await asyncio.to_thread(report.run, parse(list(map(str, words)))) == 0
        return BeautifulSoup((tmp_path / "report.html").read_bytes(), "html.parser")

    return write


def after(page, heading):
    return page.find("h3", string=heading).find_next_sibling().get_text(" ")


async def test_a_camera_is_shown_whole_and_its_text_stays_text(agent, camera_url, write_report):
    await agent.call("aoa_update_scenario", scenario="Gate line", name=MARKUP)
    page = await write_report("--camera", camera_url, "--title", MARKUP)
    assert MARKUP in after(page, "Zones") and MARKUP in page.figcaption.text and MARKUP in page.h1.text
    assert "Neighbour's window" in page.figcaption.text
    assert not page.select("b, script, link, iframe, object")
    assert [each["src"][:27] for each in page.select("[src]")] == ["data:image/jpeg;base64,/9j/"] * 2
    assert [each["href"] for each in page.select("[href]")] == ["#camera-1"]
    assert MARKUP in after(page, "Settings") and "overlays:" in after(page, "Settings")
    assert "Verdict" in after(page, "Acceptance test") and "Covered by video" in after(page, "Recording")


async def test_a_site_says_what_could_not_be_read(simulator, camera_url, write_report, tmp_path, capsys):
    simulator.fault = Fault("500", "record/list.cgi")
    urls = {"Lobby": camera_url, "Roof": f"http://127.0.0.1:{free_port()}"}
    rows = [
        f"  - {{name: {name}, url: '{url}', password_env: EDGEMCP_PASSWORD, journal: true}}\n"
        for name, url in urls.items()
    ]
    (tmp_path / "shop.yaml").write_text("cameras:\n" + "".join(rows))
    page = await write_report("--inventory", tmp_path / "shop.yaml")
    lobby, roof = page.select("section")
    assert lobby.img and "Could not be read" in after(lobby, "Recording")
    assert "CAMERA_UNREACHABLE" in roof.text and not roof.img
    assert [each.text for each in page.table.select("tr")[2]][:4] == ["Roof", "unknown", "not run", "unknown"]
    assert "Roof: not read" in capsys.readouterr().out
    assert not (tmp_path / "data" / CAMERAS_FOLDER).exists(), "a report starts no journal"


async def test_no_file_is_overwritten_and_none_is_written_of_nothing(camera_url, write_report, tmp_path):
    path = tmp_path / "report.html"
    with pytest.raises(EdgeError, match="No camera could be read"):
        await write_report("--camera", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(EdgeError, match="flags for one camera"):
        await write_report("--camera", camera_url, "--inventory", "shop.yaml")
    assert not path.exists()
    path.write_text("signed")
    with pytest.raises(EdgeError, match="exists already"):
        await write_report("--camera", camera_url)
    with pytest.raises(EdgeError, match="cannot be saved"):
        report._save(b"made meanwhile", path)
    assert path.read_text() == "signed"
