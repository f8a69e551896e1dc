"""The program installs and runs outside the checkout, with only what it declares."""

import sys
from pathlib import Path

import pytest
from mcp import Client

from tests.support.agent import picture_in
from tests.support.process import ROOT, run, running

pytestmark = pytest.mark.system

UV = Path(sys.executable).with_name("uv")


async def succeed(*command):
    status, _, errors = await run(*command)
    assert status == 0, errors


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_install(tmp_path, source):
    package = f"edgemcp @ git+{ROOT.as_uri()}"
    if source == "wheel":
        await succeed(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path)
        (package,) = tmp_path.glob("*.whl")
    await succeed(UV, "venv", "--python", sys.executable, tmp_path / "venv")
    await succeed(UV, "pip", "install", "--python", tmp_path / "venv", package)
    async with (
        running(tmp_path / "venv/bin/edgemcp", "demo", "--port", 0, cwd=tmp_path) as (_, url),
        Client(url) as client,
    ):
        assert picture_in(await client.call_tool("take_snapshot")).format == "JPEG"
