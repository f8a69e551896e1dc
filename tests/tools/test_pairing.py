import pytest

from edgemcp.simulator.apis.camera_pairing import CameraPairing
from edgemcp.simulator.apis.network_pairing import NetworkPairing
from edgemcp.simulator.faults import Fault
from edgemcp.simulator.profiles import EVERYTHING
from tests.support.agent import unlogged

LOGIN = {"address": "192.0.2.40", "username": "pair", "password": "new-password"}
ENTRANCE = "CameraPairing-1770000000-000001"


@pytest.fixture
def beta(simulator, monkeypatch):
    monkeypatch.setattr(CameraPairing, "beta_in", EVERYTHING)
    simulator.device.factory_default()


def patched(agent):
    requests = (request for request in agent.simulator.requests if request.method == "PATCH")
    return [(request.path.rpartition("/")[2], request.json["data"]) for request in requests]


async def test_a_device_is_paired_renamed_and_unpaired(agent):
    added = await agent.call("netpairing_add", **LOGIN, niceName="Gate", description="East", certificateCommonName="cn")
    assert agent.sent("/networkpairing/v1beta/pairings", "POST") == [
        LOGIN | {"nice_name": "Gate", "description": "East", "certificate_common_name": "cn"}
    ]
    assert (added["id"], added["after"]["connection_status"], added["verified"]) == ("2", "connected", True)
    renamed = await agent.call("netpairing_set_nice_name", id="gat", niceName="Door")
    assert agent.sent("/pairings/2/nice_name", "PATCH") == ["Door"]
    assert unlogged(renamed) == {
        "id": "2",
        "before": {"niceName": "Gate"},
        "after": {"niceName": "Door"},
        "verified": True,
    }
    assert [each["nice_name"] for each in (await agent.call("netpairing_list"))["pairings"]] == ["Yard siren", "Door"]
    await agent.fails("NOT_FOUND", "netpairing_remove", id="Doo")
    await agent.call("netpairing_remove", id=2)
    assert agent.sent("/pairings/2", "DELETE") == [{}]
    assert [each["id"] for each in (await agent.call("netpairing_list"))["pairings"]] == ["1"]


async def test_a_capability_is_switched_off(agent):
    wanted = {"id": "yard", "category": "sirenlight", "capability": "actions", "enabled": False}
    result = await agent.call("netpairing_set_capability_enabled", **wanted)
    assert agent.sent("/pairings/1/features/SirenLight/capabilities/Actions/enabled", "PATCH") == [False]
    assert (result["before"], result["after"]) == ({"enabled": True}, {"enabled": False})
    features = (await agent.call("netpairing_get_features", id="1"))["features"]
    assert agent.sent("/pairings/1/features", "GET") == [{}]
    assert features == [{"category": "SirenLight", "capabilities": [{"name": "Actions", "enabled": False}]}]
    error = await agent.fails("NOT_FOUND", "netpairing_set_capability_enabled", **wanted | {"capability": "Audio"})
    assert error["candidates"] == [{"id": "Actions", "name": "Actions"}]


async def test_what_a_paired_siren_has(agent):
    about = {"id": "1", "nice_name": "Yard siren", "connection_status": "connected"}
    profiles = await agent.call("netpairing_sirenlight_list_profiles", pairingId="siren")
    assert agent.sent("/plugins/siren_light/profiles/1") == [{}]
    assert profiles == about | {"names": ["Chime", "Intruder warning"]}
    capabilities = await agent.call("netpairing_sirenlight_get_capabilities", pairingId=1)
    assert agent.sent("/plugins/siren_light/capabilities/1") == [{}]
    assert capabilities == about | {"supported": ["siren", "light"]}


async def test_capabilities_under_the_other_documented_path(agent, simulator, monkeypatch):
    api = simulator.device.api(NetworkPairing)
    tree = api.tree()
    tree["plugins"]["siren_light"] = {"features": [{"pairing": "1", "supported": ["light"]}]}
    monkeypatch.setattr(api, "tree", lambda: tree)
    assert (await agent.call("netpairing_sirenlight_get_capabilities", pairingId=1))["supported"] == ["light"]


@pytest.mark.parametrize("tool", ["netpairing_sirenlight_list_profiles", "netpairing_sirenlight_get_capabilities"])
async def test_an_unknown_pairing_and_a_lacking_plugin_are_told_apart(agent, simulator, tool):
    await agent.fails("NOT_FOUND", tool, pairingId=7)
    simulator.device.api(NetworkPairing).state["has_siren_light"] = False
    assert "sirens" in (await agent.fails("NOT_SUPPORTED", tool, pairingId=1))["message"]


async def test_a_camera_is_unpaired_and_another_paired(agent):
    removed = await agent.call("camerapairing_remove", id="Entrance camera")
    assert agent.sent(f"/camera-pairing/v1/cameraPairings/{ENTRANCE}", "DELETE") == [{}]
    assert removed["before"]["address"] == "192.0.2.30"
    assert await agent.call("camerapairing_list") == {"pairings": []}
    added = await agent.call("camerapairing_add", **LOGIN)
    assert agent.sent("/cameraPairings", "POST") == [
        LOGIN | {"description": "", "streamingProtocol": "SRTSP", "verifyCertificate": True}
    ]
    assert await agent.call("camerapairing_get", id=LOGIN["address"]) == added["after"]
    assert agent.sent(f"/cameraPairings/{added['id']}", "GET") == [{}]
    assert await agent.call("camerapairing_get_status", id=added["id"]) == {"id": added["id"], "status": "PAIRED"}
    assert agent.sent(f"/cameraPairings/{added['id']}/status") == [{}]


async def test_an_update_sends_only_what_it_names(agent):
    result = await agent.call("camerapairing_update", id="Entrance camera", description="Hall", verifycertificate=False)
    assert agent.sent(f"/{ENTRANCE}/verifyCertificate") == [False]
    assert patched(agent) == [("verifyCertificate", False), ("description", "Hall")]
    assert result["after"] == result["before"] | {"description": "Hall", "verifyCertificate": False}
    assert result["verified"] is True and (await agent.call("camerapairing_get", id="hall"))["id"] == ENTRANCE
    await agent.fails("INVALID_ARGUMENT", "camerapairing_update", id=ENTRANCE)


async def test_the_stored_password_never_reaches_a_new_address(agent, simulator):
    error = await agent.fails(
        "INVALID_ARGUMENT", "camerapairing_update", id=ENTRANCE, address="192.0.2.40", username="u"
    )
    assert "password" in error["hint"] and not patched(agent)
    await agent.fails("INVALID_ARGUMENT", "camerapairing_update", id=ENTRANCE, address="192.0.2.40", password="***")
    await agent.call("camerapairing_update", id=ENTRANCE, address="192.0.2.30")
    simulator.fault = Fault("500", path="/password", times=1)
    await agent.fails("CAMERA_ERROR", "camerapairing_update", id=ENTRANCE, **LOGIN)
    assert patched(agent) == [("password", "new-password")]
    result = await agent.call("camerapairing_update", id=ENTRANCE, **LOGIN)
    assert [name for name, _ in patched(agent)] == ["password", "username", "address"]
    assert result["verified"] is None and "password" in result["note"] and result["after"]["address"] == "192.0.2.40"


async def test_an_update_that_fails_midway_says_what_was_changed(agent):
    arguments = {"id": ENTRANCE, "username": "other", "selectedVideoChannel": "Camera 9"}
    error = await agent.fails("INVALID_ARGUMENT", "camerapairing_update", **arguments)
    assert error["accepted"] == ["username"] and "already accepted the new username" in error["message"]


async def test_the_cameras_own_refusals(agent):
    invalid = await agent.fails("INVALID_ARGUMENT", "camerapairing_add", **LOGIN | {"address": "no_host"})
    await agent.call("camerapairing_add", **LOGIN)
    full = await agent.fails("INVALID_ARGUMENT", "camerapairing_add", **LOGIN)
    assert (invalid["camera"]["code"], full["camera"]["code"]) == (102, 104)


async def test_the_beta_has_its_own_names(beta, agent, simulator):
    await agent.call("camerapairing_add", **LOGIN, streamingprotocol="RTSP", verifycertificate=False)
    assert agent.sent("/v1beta/camerapairings", "POST") == [
        LOGIN | {"description": "", "streamingprotocol": "RTSP", "verifycertificate": False}
    ]
    await agent.call("camerapairing_update", id=ENTRANCE, streamingprotocol="RTSP")
    assert patched(agent) == [("streamingprotocol", "RTSP")]
    await agent.fails("NOT_SUPPORTED", "camerapairing_update", id=ENTRANCE, username="u", selectedVideoChannel="1")
    assert not patched(agent)
    simulator.device.api(CameraPairing).state["pairings"][0]["status"] = "NotPaired"
    assert (await agent.call("camerapairing_get_status", id=ENTRANCE))["status"] == "NOT_PAIRED"


@pytest.mark.parametrize("profile", ["q1656"])
async def test_none_and_not_supported_are_different_answers(agent):
    assert await agent.call("netpairing_list") == {"pairings": []}
    await agent.fails("NOT_SUPPORTED", "camerapairing_list")
