"""Every topic that Axis documents, or that a real device declares, is classified or ignored on purpose."""

import pytest

from edgemcp.camera.events.declarations import read_declarations
from edgemcp.camera.events.model import bare
from edgemcp.journal.labels import Labels
from edgemcp.journal.topics import APP, UNKNOWN, meaning_of_path, view_of
from edgemcp.simulator.apis.event_bus import EventBus

HEALTH = "AXISImageHealthAnalytics"
KNOWN = {
    "motion": f"""{APP}/VMD/Camera1Profile1 {APP}/MotionGuard/Camera2Profile1 RuleEngine/VMD3/vmd3_video_1
        RuleEngine/VideoMotionDetection/motion VideoAnalytics/MotionDetection RadarSource/MotionAlarm/Channel1Profile2
        VideoSource/MotionAlarm RuleEngine/MotionRegionDetector/Motion""",
    "object": f"{APP}/ObjectAnalytics/Device1Scenario1",
    "fence": f"{APP}/FenceGuard/Camera1Profile1",
    "loitering": f"{APP}/LoiteringGuard/Camera1Profile1",
    "line_crossing": "RuleEngine/CrossLineDetection/linetouched",
    "count": f"{APP}/A3DPCCountingEvent",
    "occupancy_limit": f"{APP}/ObjectAnalytics/Device1Scenario4Threshold {APP}/A3DPCOccupancyEvent-High",
    "tailgating": f"{APP}/A3DPCTailgatingEvent",
    "plate": f"{APP}/ALPV.AllPlates",
    "audio": """AudioSource/TriggerLevel AudioClassification/GlassBreak AudioClassification/Screaming
        AdaptiveAudioDetection/Detected SoundPressureLevel/AboveThresholdUpper""",
    "input": "Device/IO/Port Device/IO/SupervisedPort Device/IO/VirtualInput Device/Trigger/DigitalInput",
    "output": "Device/IO/OutputPort Device/Trigger/Relay",
    "tampering": f"""VideoSource/Tampering Device/Casing/Open Device/Window/Faulty Device/Tampering/ShockDetected
        {APP}/{HEALTH}/Block {APP}/{HEALTH}/Blur {APP}/{HEALTH}/Redirect {APP}/{HEALTH}/Under-Exposure
        AcapOnvifEvent/{HEALTH}/Block Door/State/DoorTamper IdPoint/Tampering""",
    "call": "Call/State",
    "access": """AccessControl/AccessGranted/Credential AccessControl/Denied/CredentialNotFound/Card
        AccessControl/Duress Device/Intercom/RFID Device/Intercom/KeyPin Door/State/DoorAlarm""",
    "thermal": """VideoSource/TemperatureDetection VideoSource/Thermometry/TemperatureDetection
        VideoSource/RadiometryAlarm/TemperatureDetection VideoSource/RadiometryAlarm/DeviationDetection""",
    "air_quality": "AirQualityMonitor/Alarm AirQualityMonitor/Vaping",
    "temperature": "Device/Status/Temperature/Above Device/HardwareFailure/TemperatureCritical",
    "storage_fault": "Storage/Alert Storage/Disruption Storage/RAID/RAIDDegraded Storage/RAID/RAIDFailure",
    "hardware_fault": """Device/HardwareFailure/FanFailure Device/HardwareFailure/RadarFailure PTZController/PTZError
        Device/HardwareFailure/PoEFailure Device/RingPowerLimitExceeded""",
    "other": f"""{APP}/{HEALTH}/Unsuitability Call/DTMF Device/Intercom/MainState Device/Intercom/KeypadState
        Device/Monitor/Heartbeat Device/SpeakerTest/TestResult Device/Heater/Status Device/Fan/Status
        Device/ZWave/nodeState/Changed Device/PeerConnection AudioMulticastController/SourceState
        AudioControl/DigitalSignalStatus SoundPressureLevel/BelowThresholdLower VideoSource/Autofocus
        VideoEncoder/Connections PTZController/AutoTracking RuleEngine/DigitalAutotracking/tracking
        RadarAutotracking/CameraConnection RemoteDevice/Connection/Status UserAlarm/Recurring/Pulse Schedule/Pulse
        Storage/RAID/RAIDSyncing Door/State/DoorMode Door/Status/LockJammed IdPoint/Request/REX EventLogger/Alarm
        AccessControl/AccessTaken/Credential AccessPoint/State/Enabled Configuration/Door/Changed
        Credential/State/ApbViolation ThirdPartyCredential/Status/ProviderConnection""",
    None: f"""{APP}/VMD/Camera1ProfileANY {APP}/FenceGuard/CameraANY {APP}/ObjectAnalytics/Device1ScenarioANY
        {APP}/ObjectAnalytics/xinternal_data {APP}/{HEALTH}/Any-Active-Events AcapOnvifEvent/{HEALTH}/Any-Active-Events
        {APP}/ALPV.Allow RadarSource/MotionAlarm/ChannelANY RadarSource/MotionAlarm/Channel1ProfileANY Storage/RAID
        VideoSource/RadiometryAlarm/TemperatureDetectionAnyArea Call/StateChange SoundPressureLevel/Summary
        AirQualityMonitor/Metadata RuleEngine/DigitalAutotracking/timer""",
}


@pytest.mark.parametrize("kind", KNOWN)
def test_documented_topics(kind):
    for path in KNOWN[kind].split():
        meaning = meaning_of_path(path)
        assert meaning is not UNKNOWN and (meaning and meaning.kind) == kind, path


def test_a_topic_that_no_table_lists_is_told_apart():
    assert meaning_of_path(f"{APP}/SomeApp/alarm") is UNKNOWN


def test_the_simulators_topics(simulator):
    paths = [bare(topic.path) for topic in simulator.device.api(EventBus).declared()]
    assert paths and [path for path in paths if meaning_of_path(path) is UNKNOWN] == []


async def test_every_captured_declaration(agent, captures, replay):
    devices = [path.stem for path in captures.glob("*.jsonl") if "TopicSet" in path.read_text(encoding="utf-8")]
    assert devices
    for device in devices:
        replay(device)
        paths = [bare(each["topic"]) for each in await read_declarations(agent.core.camera)]
        assert paths and [path for path in paths if meaning_of_path(path) is UNKNOWN] == [], device


async def test_a_real_cameras_twins_are_no_detectors(agent, replay):
    replay("M1075-L-12.9.57")
    await (labels := Labels()).refresh(agent.core.camera)
    topics = [each.topic for each in labels.detectors()]
    assert "Storage/Disruption[disk_id=SD_DISK]" in topics
    assert not [each for each in topics if "StorageFailure" in each or "MotionAlarm" in each or "=Any" in each]


@pytest.mark.parametrize(
    ("topic", "view"),
    [
        (f"{APP}/VMD/Camera3Profile1", 3),
        ("VideoSource/Tampering[channel=2]", 2),
        ("PTZController/PTZPresets/Channel_2[PresetToken=1]", 2),
        ("RadarSource/MotionAlarm/Channel2Profile3", None),
        ("AudioSource/TriggerLevel[channel=1]", None),
    ],
)
def test_views(topic, view):
    assert view_of(topic) == view
