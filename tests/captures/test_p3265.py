"""The true values of a real AXIS P3265-V on AXIS OS 12.11.77."""

import pytest


@pytest.fixture(autouse=True)
def _real_camera(replay):
    replay("P3265-V-12.11.77")


def at(value, path):
    for key in path.split("/"):
        value = value[int(key)] if isinstance(value, list) else value[key]
    return value


TRUE_VALUES = [
    ("get_device_info", {}, {"ProdNbr": "P3265-V", "Version": "12.11.77", "Soc": "Axis Artpec-8"}),
    ("get_device_properties", {"propertyList": ["HardwareID"]}, {"HardwareID": "931.11"}),
    ("get_firmware_properties", {}, {"activeFirmwareVersion": "12.11.77", "resetSource": "crash"}),
    ("get_systemready", {}, {"uptime": 12282, "needsetup": False, "passphrasepolicy": "none"}),
    ("get_time", {}, {"localDateTime": "2026-10-07T16:10:27+02:00"}),
    (
        "get_system_status",
        {},
        {"temperature/sensors/1/Name": "CPU", "temperature/sensors/1/Celsius": 39, "disks/0/freesize_kb": 109881436},
    ),
    (
        "get_params",
        {"group": "Network.BootProto,Does.Not.Exist,HTTPS.Enabled"},
        {"unavailable/0/part": "Does.Not.Exist"},
    ),
    (
        "get_image_settings",
        {},
        {"settings/ImageSource.I0.Sensor.Brightness": "48", "settings/Image.I0.Appearance.Resolution": "1920x1080"},
    ),
    ("imagerotation_get", {}, {"rotation": 180}),
    ("ratecontrol_get", {}, {"Mode": "vbr", "ABR.RetentionTime": 7}),
    ("signedvideo_get", {}, {"enabled": False}),
    ("zipstream_get_status", {}, {"channels/0/Strength": "10", "channels/0/MaxGopLength": 300}),
    ("get_optics", {}, {"optics/0/magnification": 2.3799, "optics/0/maxMagnification": 2.7057}),
    ("daynight_get_configuration", {}, {"DayNightShiftLevel": 100, "NightDayDwellTime": 5}),
    ("ptz_query", {"what": "limits"}, {"limits/MinPan": -165, "limits/MaxZoom": 9999}),
    ("io_get_inputs", {}, {"ports/1/port": 2, "ports/1/name": "Port 2", "ports/1/active": False}),
    (
        "storage_list_recordings",
        {},
        {"recordings/0/starttime": "2026-10-12T20:09:30.000000+02:00", "stored": 129, "truncated/total": 7},
    ),
    ("list_apps", {}, {"applications/3/Name": "fflprapp", "applications/0/CompatibleOsVersions/0/Min": "11.11"}),
    ("get_analytics_status", {}, {"analytics/0/Status": "Stopped", "analytics/1/Status": "Running"}),
    ("ntp_get_info", {}, {"client/staticServers": ["10.0.0.17"], "client/synced": True}),
    ("mdnssd_get_info", {}, {"friendlyName": "AXIS P3265-V"}),
    ("network_get_info", {}, {"devices/0/macAddress": "b8:a4:4f:10:00:03"}),
    ("mqtt_get_client_status", {}, {"status/state": "inactive", "config/server/port": 1883}),
    ("streamprofile_list", {}, {"streamProfile/2/name": "View Area 1_ACS_Pro_Low", "maxProfiles": 26}),
    ("overlay_list", {}, {"textOverlays/0/position": [-0.25, -0.5], "imageOverlays": []}),
    ("overlay_get_capabilities", {}, {"numAvailableSlots": 8}),
    ("get_system_log", {"appname": "eva", "filterText": "AXEventErrorUndeclare"}, {"matching": 1}),
]


@pytest.mark.parametrize(("tool", "arguments", "values"), TRUE_VALUES, ids=[row[0] for row in TRUE_VALUES])
async def test_true_values(agent, tool, arguments, values):
    result = await agent.call(tool, **arguments)
    assert {path: at(result, path) for path in values} == values


@pytest.mark.parametrize("tool", ["take_snapshot", "get_api_list", "ptz_query", "ptz_preset_list", "get_system_log"])
async def test_what_was_not_recorded_is_an_error(agent, tool):
    await agent.fails("NOT_SUPPORTED", tool)


async def test_the_posix_zone_carries_its_daylight_saving_rule(agent):
    await agent.raw("storage_list_recordings", start="2026-01-10", end="today")
    (sent,) = agent.sent("record/list.cgi")
    assert (sent["starttime"], sent["stoptime"]) == ("2026-01-10T00:00:00+01:00", "2026-10-07T00:00:00+02:00")
