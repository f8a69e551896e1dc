"""`edgemcp baseline`, run in this process against a simulated camera."""

import asyncio
import io

import pytest

from edgemcp.cli import baseline
from edgemcp.cli.parser import parse
from edgemcp.errors import EdgeError
from edgemcp.simulator.faults import Fault

BRIGHTNESS = "ImageSource.I0.Sensor.Brightness"


@pytest.fixture
def command(simulator, camera_url, tmp_path, monkeypatch, capsys):
    """Runs it, and returns the exit status and all that it printed."""
    monkeypatch.setenv("EDGEMCP_PASSWORD", simulator.login.password)

    async def run(*words):
        options = parse(["baseline", *map(str, words), "--camera", str(camera_url), "--data", str(tmp_path / "data")])
        return await asyncio.to_thread(baseline.run, options), "".join(capsys.readouterr())

    return run


@pytest.fixture
async def edited(command, tmp_path):
    path = tmp_path / "gate.yaml"
    assert await command("export", "--sections", "image", "-o", path) == (0, "")
    path.write_text(path.read_text().replace("Sensor.Brightness: '50'", "Sensor.Brightness: 70"))
    return path


def terminal(monkeypatch, readline):
    monkeypatch.setattr("sys.stdin", type("Terminal", (), {"isatty": lambda _: True, "readline": readline})())


async def test_an_export_is_stable_and_matches_its_camera(command, tmp_path):
    status, text = await command("export")
    assert (status, text) == await command("export") and "\ntime:" not in text
    (tmp_path / "all.yaml").write_text(text)
    for action in ("diff", "apply"):
        assert await command(action, tmp_path / "all.yaml") == (0, "The camera matches the file.\n")


async def test_an_edit_is_shown_and_applied(command, edited, simulator):
    assert await command("diff", edited) == (3, 'image, "sensor 1": Sensor.Brightness went from "70" to "50".\n')
    assert (await command("apply", edited, "--dry-run"))[0] == 3
    assert simulator.device.parameters.values[BRIGHTNESS] == "50"
    status, text = await command("apply", edited, "--yes")
    assert status == 0 and 'goes from "50" to "70"' in text and "undo_change change_id=1" in text
    assert simulator.device.parameters.values[BRIGHTNESS] == "70"
    assert (await command("diff", edited))[0] == 0


@pytest.mark.parametrize(("answer", "status", "value"), [("y\n", 0, "70"), ("\n", 1, "50"), ("", 1, "50")])
async def test_apply_asks_at_a_terminal(command, edited, simulator, monkeypatch, answer, status, value):
    terminal(monkeypatch, lambda _: answer)
    assert (await command("apply", edited))[0] == status
    assert simulator.device.parameters.values[BRIGHTNESS] == value


async def test_apply_needs_a_yes_to_the_plan_that_runs(command, edited, simulator, monkeypatch):
    values = simulator.device.parameters.values
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    with pytest.raises(EdgeError, match="needs --yes"):
        await command("apply", edited)
    terminal(monkeypatch, lambda _: values.update({"ImageSource.I0.Sensor.Contrast": "9"}) or "y")
    with pytest.raises(EdgeError, match="changed while you read"):
        await command("apply", edited)
    assert values[BRIGHTNESS] == "50"


async def test_a_mistake_has_its_file_and_line(command, tmp_path, simulator):
    (tmp_path / "bad.yaml").write_text("sections:\n  overlays:\n    clock:\n      txet: a\n")
    with pytest.raises(EdgeError, match=r"bad\.yaml: Line 4: txet is unknown here\. Did you mean text\?"):
        await command("apply", tmp_path / "bad.yaml", "--yes")
    assert not simulator.requests


async def test_a_partial_export_replaces_no_file(command, edited, simulator):
    kept, simulator.fault = edited.read_text(), Fault("500", "dynamicoverlay.cgi")
    status, text = await command("export", "--sections", "image,overlays", "-o", edited)
    assert (status, edited.read_text()) == (1, kept) and "Unavailable: overlays." in text
