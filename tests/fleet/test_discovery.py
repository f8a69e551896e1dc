import asyncio

import pytest
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from edgemcp.fleet.inventory.reading import read_inventory
from tests.support.process import PROGRAM, run

VIDEO, HTTPS = "_axis-video._tcp.local.", "_vapix-https._tcp.local."
ON_LOOPBACK = ("--interface", "127.0.0.1")


def service(kind, name, host, port, *addresses):
    return AsyncServiceInfo(kind, f"{name}.{kind}", port, server=f"{host}.local.", parsed_addresses=list(addresses))


async def test_announced_devices_become_an_inventory_and_get_no_request(simulator, camera_url, tmp_path, monkeypatch):
    services = [
        service(VIDEO, "Entré: #1 [a]", "axis-a", camera_url.port, "127.0.0.1"),
        service(VIDEO, "Lobby", "axis-b", 80, "127.0.0.3"),
        service(HTTPS, "Lobby", "axis-b", 443, "127.0.0.3"),
        service("_vapix-http._tcp.local.", "lobby", "axis-c", 80, "127.0.0.4"),
        service("_ipp._tcp.local.", "Printer", "printer", 631, "127.0.0.5"),
    ]
    async with AsyncZeroconf(interfaces=["127.0.0.1"]) as responder:
        await asyncio.gather(
            *(responder.async_register_service(each, cooperating_responders=True) for each in services)
        )
        command = (PROGRAM, "fleet", "discover", tmp_path / "site.yaml", *ON_LOOPBACK, "--seconds", 3)
        status, output, errors = await run(*command, EDGEMCP_PASSWORD=simulator.login.password)
    assert status == 0 and "There may be more" in output, errors
    assert not simulator.requests
    monkeypatch.setenv("CAMERA_PASSWORD", "secret")
    assert [(each.name, str(each.url)) for each in read_inventory(tmp_path / "site.yaml", None)] == [
        ("Entré: #1 [a]", str(camera_url)),
        ("lobby", "http://127.0.0.4"),
        ("Lobby (2)", "https://127.0.0.3"),
    ]


@pytest.mark.parametrize(("name", "words"), [("old.yaml", "exists already"), ("site.csv", "must end in .yaml")])
async def test_it_never_overwrites_and_writes_only_yaml(tmp_path, name, words):
    (tmp_path / "old.yaml").write_text("mine")
    status, _, errors = await run(PROGRAM, "fleet", "discover", tmp_path / name, *ON_LOOPBACK)
    assert status == 2 and words in errors and (tmp_path / "old.yaml").read_text() == "mine"
