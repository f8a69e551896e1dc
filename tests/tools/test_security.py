import json
from datetime import UTC, datetime, timedelta

import pytest

from edgemcp.simulator.apis import certificates
from edgemcp.simulator.apis.action_rules import ActionRules
from edgemcp.simulator.apis.hardening import Firewall
from edgemcp.simulator.faults import Fault


def statuses(result):
    return {finding["check"]: finding["status"] for finding in result["findings"]}


async def test_certificates_come_with_their_expiry(agent, simulator):
    stored = simulator.device.api(certificates.Certificates).state["certificates"]
    stored |= {"Old": datetime(2024, 1, 1, tzinfo=UTC), "Soon": datetime.now(UTC) + timedelta(days=5, hours=1)}
    old, soon, web, device = (await agent.call("certificate_list"))["certificates"]
    assert agent.sent("/cert/v1/certificates", "GET") == [{}]
    assert (old["status"], old["expires"], old["subject"]) == ("expired", "2024-01-01T01:00:00+01:00", "CN=Old")
    assert (soon["status"], soon["days_left"], soon["used_for_https"]) == ("expiring", 5, False)
    assert (web["status"], web["used_for_https"]) == ("valid", True)
    assert device["expires"] == "9999-12-31T23:59:59+00:00"
    (authority,) = (await agent.call("certificate_list", authorities=True))["certificates"]
    assert authority["alias"] == "Simulated CA"


async def test_what_cannot_be_read_of_certificates_is_named(agent, simulator, monkeypatch):
    pem = certificates._pem
    monkeypatch.setattr(certificates, "_pem", lambda alias, end: "junk" if "Axis" in alias else pem(alias, end))
    simulator.fault = Fault("500", "/vapix/services")
    result = await agent.call("certificate_list")
    assert [each["used_for_https"] for each in result["certificates"]] == [None]
    assert [part["part"][:14] for part in result["unavailable"]] == ["used_for_https", "certificate Ax"]


async def test_action_rules_without_their_secrets(agent, simulator):
    parameters = simulator.device.api(ActionRules).state.configurations["12"].parameters
    parameters |= {"body": "key: sim-body", "ssh_private_key_data": "sim-key", "url": "ftp://me:sim-p/w@host"}
    door, tampering, _lamp = (await agent.call("action_rule_list"))["rules"]
    assert len(agent.sent("/vapix/services", "POST")) == 2
    assert b"GetActionRules" in simulator.requests[0].body and b"GetActionConfigurations" in simulator.requests[1].body
    assert door["enabled"] is True and door["conditions"][0]["topic"] == "tns1:Device/tnsaxis:IO/Port"
    assert door["action"]["settings"]["storage_id"] == "SD_DISK"
    assert (tampering["enabled"], tampering["start_event"]) == (False, {"topic": "tns1:VideoSource/tnsaxis:Tampering"})
    settings = tampering["action"]["settings"]
    assert (settings["upload_url"], settings["password"]) == ("https://alarms.example.net/***", "***")
    assert "sim-" not in json.dumps(tampering)


async def test_privacy_masks(agent):
    (mask,) = (await agent.call("privacy_mask_list"))["masks"]
    assert agent.sent("privacymask.cgi") == [{"query": "listpxjson"}]
    assert (mask["name"], mask["enabled"], mask["position"][0]) == ("Neighbour's window", True, {"x": 90, "y": 40})
    await agent.fails("CAMERA_ERROR", "privacy_mask_list", imagesource=3)


@pytest.mark.parametrize("profile", ["minimal"])
async def test_masks_of_a_camera_without_the_cgi(agent, simulator):
    tree = simulator.device.parameters
    tree.add("Image.I0.Overlay.MaskWindows", tree.templates["0_maskwindows"])
    (mask,) = (await agent.call("privacy_mask_list"))["masks"]
    assert (mask["id"], mask["camera"], mask["name"], mask["enabled"]) == (0, 1, "Mask", False)


async def test_hardening_follows_the_settings(agent, simulator):
    before = await agent.call("hardening_check")
    assert agent.sent("applications/config.cgi", "POST") == [{"action": "get", "name": "AllowUnsigned"}]
    assert not {"SNMP", "SNMP.V1ReadCommunity"} & set(agent.sent("param.cgi")[0]["group"].split(","))
    assert before["verdict"] == "warning" and "unavailable" not in before
    simulator.device.api(Firewall).state["conf"]["rules"]["activeDefaultPolicy"] = "DROP"
    simulator.device.parameters.values |= {
        **{f"System.BoaGroupPolicy.{role}": "https" for role in ("admin", "operator", "viewer")},
        **dict.fromkeys(("Network.SSH.Enabled", "SNMP.Enabled", "SNMP.V2c"), "yes"),
        "API.RemoteSyslog1.Enabled": "true",
        "API.RemoteSyslog1.Server1.Address": "192.0.2.9",
    }
    changed = dict(statuses(await agent.call("hardening_check")).items() - statuses(before).items())
    assert changed == {"ssh": "warning", "snmp": "warning", "firewall": "ok", "https_only": "ok", "remote_syslog": "ok"}


async def test_an_absent_setting_is_unknown_and_the_https_policy_has_a_second_source(agent, simulator):
    simulator.device.parameters.remove("Network.SSH")
    simulator.device.parameters.remove("System.BoaGroupPolicy")
    result = await agent.call("hardening_check")
    assert (statuses(result)["ssh"], statuses(result)["https_only"]) == ("unknown", "warning")
    assert [part["part"] for part in result["unavailable"]] == ["ssh"]
