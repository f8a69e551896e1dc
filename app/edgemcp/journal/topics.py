"""What each of a camera's event topics means, and which are noise or a second name for the same occurrence."""

import re
from dataclasses import dataclass, replace

from edgemcp.camera.events.model import Event
from edgemcp.journal.kinds import PLATE_ITEMS, Kind, storable

APP = "CameraApplicationPlatform"
_ONVIF_COPY = "AcapOnvifEvent/"
_OFF = ("0", "false", "inactive", "low", "off", "no")
_ON = ("1", "true", "active", "high", "on", "yes")
_AT_REST = (*_OFF, "idle", "normal", "ok", "none", "unknown")


@dataclass(frozen=True)
class Meaning:
    kind: Kind
    label: str = ""
    """The scenario, where the camera has no name for it. `{}` takes the value of the event's source."""
    kept: tuple[str, ...] = ()
    """The data items worth storing. Any other may hold anything, a plate or a name included."""
    is_inverted: bool = False
    also: tuple[Kind, ...] = ()
    """Further kinds that it answers to."""
    at_rest: tuple[str, ...] | None = None
    """For a state with more than two values: those that mean that nothing is happening, in lower case."""
    was_other: bool = False
    """Version 1 stored it as `other`. It keeps the scenario name that it had there, which monitors may use."""

    def state(self, value: str) -> str:
        """Empty while nothing happens. Each change to another text starts an episode."""
        word = value.strip().lower()
        if self.at_rest is None:
            return "on" if (word in _ON) != self.is_inverted else ""
        if word in _ON:
            return "on"
        if word in self.at_rest or not word[:1].isalpha():  # A number is a reading.
            return ""
        return "on" if self.kind == "call" else word  # Ringing and talking are one call.


@dataclass(frozen=True)
class Twin:
    """A second topic for the same thing. It counts only on a camera that lacks the first. Both match stored topics."""

    second: str
    first: str
    is_detector: bool = True
    """False if cameras declare it with nothing behind it."""


_MOTION_ANALYTICS = (
    rf"{APP}/(VMD|\w+Guard|ObjectAnalytics)/.*|RuleEngine/(VMD3|VideoMotionDetection)/.*"
    r"|VideoAnalytics/MotionDetection.*|RadarSource/MotionAlarm/.*"
)
_REGION_MOTION = "RuleEngine/MotionRegionDetector/Motion.*"
TWINS = (
    Twin("Device/Trigger/DigitalInput.*", "Device/IO/(Supervised)?Port.*"),
    Twin("Device/Trigger/Relay.*", "Device/IO/OutputPort.*"),
    Twin("Device/HardwareFailure/StorageFailure.*", "Storage/Disruption.*"),
    Twin("Device/Status/Temperature/Above_or_below", "Device/Status/Temperature/(Above|Below)"),
    Twin(r"Device/Network/Lost\[interface=(Any|All)\]", r"Device/Network/Lost\[interface=(?!Any|All).*"),
    Twin(_REGION_MOTION, _MOTION_ANALYTICS, is_detector=False),
    Twin("VideoSource/MotionAlarm.*", f"{_MOTION_ANALYTICS}|{_REGION_MOTION}", is_detector=False),
)

SUMMARIES = (
    rf"{APP}/.*(Profile|Scenario|Camera)ANY|RadarSource/MotionAlarm/.*ANY|{APP}/.*/Any-Active-Events"
    r"|VideoSource/RadiometryAlarm/TemperatureDetectionAny.*"
)
"""Each repeats the topics beside it, which are always declared with it."""
_IGNORED = re.compile(
    "|".join(
        (
            SUMMARIES,
            r".*/(xinternal_data|timer)",
            rf"{APP}/ALPV\.(?!AllPlates).*",
            rf"{APP}/PtzAutotracking/streamObjects",
            # What other topics say the other way round, or step by step.
            r"Device/Status/Temperature/Inside|LightControl/LightStatusChanged/.*|Call/StateChange|Storage/RAID",
            # States of the device, and readings that come without anything having happened.
            r"Device/Status/SystemReady|Device/Log/.*|PTZController/PTZReady|VideoSource/LiveStreamAccessed",
            r"Monitoring/.*|SoundPressureLevel/(Summary|Metrics)|AirQualityMonitor/Metadata",
        )
    )
)
_MEANINGS = {
    rf"{APP}/(VMD|MotionGuard)/.*|RuleEngine/(VMD3|VideoMotionDetection)/.*": Meaning("motion"),
    "VideoSource/MotionAlarm|RuleEngine/MotionRegionDetector/Motion": Meaning("motion"),
    rf"{APP}/FenceGuard/.*": Meaning("fence"),
    rf"{APP}/LoiteringGuard/.*": Meaning("loitering"),
    rf"{APP}/ObjectAnalytics/.*Threshold": Meaning("occupancy_limit"),
    rf"{APP}/ObjectAnalytics/.*": Meaning("object", kept=("classTypes",)),
    rf"{APP}/ALPV\.AllPlates": Meaning(
        "plate", "License plate", (*PLATE_ITEMS, "carMoveDirection", "listMode", "vehicleType", "vehicleColor")
    ),
    "RuleEngine/CrossLineDetection/.*": Meaning("line_crossing"),
    "Device/Sensor/PIR": Meaning("pir", "PIR sensor"),
    "AudioSource/TriggerLevel|AudioClassification/.*": Meaning("audio"),
    "Device/IO/Port|Device/Trigger/DigitalInput": Meaning("input"),
    "Device/IO/SupervisedPort": Meaning("input", kept=("state",), at_rest=("open", "undefined", *_OFF)),
    "Device/IO/VirtualInput": Meaning("input", "Virtual input {}"),
    "Device/IO/VirtualPort": Meaning("input", "Manual trigger {}"),
    "Device/IO/OutputPort|Device/Trigger/Relay": Meaning("output"),
    "VideoSource/Tampering|Device/Casing/Open|Device/Tampering/.*": Meaning("tampering"),
    "VideoSource/GlobalSceneChange/.*": Meaning("scene_change", "Scene change"),
    "VideoSource/DayNightVision": Meaning("night", "Night mode", is_inverted=True),
    "Storage/Recording": Meaning("recording", "Recording"),
    "Storage/Disruption|Device/HardwareFailure/StorageFailure": Meaning("storage_fault", "{} disrupted"),
    "Storage/Alert": Meaning("storage_fault", "{} health alert", ("wear",)),
    "Device/Status/Temperature/.*": Meaning("temperature"),
    "Device/Network/Lost": Meaning("network_lost", "Network lost"),
    "PTZController/Move/.*": Meaning("ptz_move"),
    "PTZController/PTZPresets/.*": Meaning("ptz_preset", "Preset {}"),
}
_OTHER = Meaning("other", at_rest=_AT_REST)
_OTHER_IN_VERSION_1 = {
    rf"{APP}/AXISImageHealthAnalytics/(Block|Blur|Redirect|Under-Exposure)": Meaning("tampering"),
    "Device/Window/Faulty|IdPoint/Tampering": Meaning("tampering"),
    "Door/State/DoorTamper": Meaning("tampering", at_rest=("notintamper", "unknown")),
    "RadarSource/MotionAlarm/.*|VideoAnalytics/MotionDetection": Meaning("motion"),
    "AdaptiveAudioDetection/.*|SoundPressureLevel/AboveThresholdUpper": Meaning("audio"),
    "VideoSource/((RadiometryAlarm|Thermometry)/)?(Temperature|Deviation)Detection": Meaning(
        "thermal", kept=("AreaName", "GroupName", "MaximumTemp", "TemperatureUnit")
    ),
    "AirQualityMonitor/(Alarm|Vaping)": Meaning("air_quality"),
    rf"{APP}/A3DPCCountingEvent": Meaning("count"),
    rf"{APP}/A3DPCOccupancyEvent-High": Meaning("occupancy_limit"),
    rf"{APP}/A3DPCTailgatingEvent": Meaning("tailgating"),
    "Call/State": Meaning("call", at_rest=("idle",)),
    "AccessControl/(AccessGranted/.*|Denied/.*|Duress)|Device/Intercom/(RFID|KeyPin)": Meaning("access"),
    "Door/State/DoorAlarm": Meaning("access", kept=("State",), at_rest=("normal",)),
    "Storage/RAID/RAID(Degraded|Failure)": Meaning("storage_fault"),
    "Device/HardwareFailure/TemperatureCritical": Meaning("temperature"),
    "Device/HardwareFailure/.*|Device/RingPowerLimitExceeded|PTZController/PTZError": Meaning("hardware_fault"),
    # Left as `other` on purpose. Levels, and alarms that are no detection:
    rf"{APP}/(AXISImageHealthAnalytics/Unsuitability|A3DPC(OccupancyEvent-(Low|Medium)|PassthroughThresholdEvent))"
    "|SoundPressureLevel/BelowThresholdLower|VideoSource/ABR|Device/(SystemMessage/.*|Monitor/Heartbeat)": _OTHER,
    # What the device does, and changes to its set-up:
    "Device/(Light|Fan|Heater)/Status|Device/(MQTT|ZWave|SpeakerTest)/.*|Device/Network/(Address.*|BlockedIP)"
    "|(MQTT|Media|MediaClip|RecordingConfig|UserAlarm|Schedule|Configuration|EventLogger|AudioControl)/.*"
    "|VideoSource/VideoOutputActive|VideoEncoder/Connections|Storage/RAID/RAID(Active|Syncing)"
    "|PTZController/AutoTracking|RuleEngine/DigitalAutotracking/tracking|RadarAutotracking/CameraConnection"
    "|AudioMulticastController/SourceState|RemoteDevice/Connection/Status|Device/PeerConnection": _OTHER,
    # Their states are a position and a name, not something that happens:
    "VideoSource/Autofocus|PTZController/ControlQueue": Meaning("other"),
    # The steps of a call or an entry, which is counted once above, and the state of doors and readers:
    "Call/DTMF|Device/Intercom/.*State|AccessControl/Access(Not)?Taken/.*"
    "|(Door|IdPoint|AccessPoint|Credential|ThirdPartyCredential)/.*": _OTHER,
}
_TABLE = (
    *((re.compile(pattern), meaning) for pattern, meaning in _MEANINGS.items()),
    *((re.compile(pattern), replace(meaning, was_other=True)) for pattern, meaning in _OTHER_IN_VERSION_1.items()),
)
UNKNOWN = replace(_OTHER, was_other=True)
"""Of a topic that no table lists, such as a third party's app's."""
_COUNT = Meaning("count", kept=("total", "reason"))
_STATE_ITEMS = (
    "active", "state", "State", "LogicalState", "day", "recording", "disruption", "alert", "sensor_level", "lost",
    "is_moving", "on_preset", "triggered", "Detected", "CallState", "AlarmActive", "Open", "Faulty", "Failed",
    "fan_failure", "limit_exceeded", "motion",
)  # fmt: skip
# Day and night, like ONVIF's video sources, belong to a sensor, which all of its view areas share.
_VIEWS = (
    r"/Camera(\d{1,3})Profile",
    r"/Device(\d{1,3})Scenario",
    r"^PTZController/.*/Channel_(\d{1,3})\b",
    r"^VideoSource/Tampering\[channel=(\d{1,3})\]",
)


def original_path(path: str) -> str:
    """An app can send an exact copy of each event for ONVIF clients. This is the topic that it is a copy of."""
    return f"{APP}/{path.removeprefix(_ONVIF_COPY)}" if path.startswith(_ONVIF_COPY) else path


def meaning_of_path(path: str) -> Meaning | None:
    """None for noise and summaries."""
    if _IGNORED.fullmatch(path := original_path(path)):
        return None
    return next((meaning for pattern, meaning in _TABLE if pattern.fullmatch(path)), UNKNOWN)


def meaning_of(event: Event) -> Meaning | None:
    """None for noise and summaries."""
    if "-1" in event.source.values():  # It stands for any port or preset.
        return None
    meaning = meaning_of_path(event.path)
    if meaning and meaning.kind == "object" and "active" not in event.data:
        # The same topic carries a line's count, or how many are in an area, which the sampler has.
        return _COUNT if "resetTime" in event.data or "totalHuman" in event.data else None
    if meaning and meaning.kind == "input" and event.data.get("state") in ("cut", "shorted"):
        return replace(meaning, also=("tampering",))
    return meaning


def as_original(event: Event) -> Event:
    """A state's ONVIF copy under the original's topic, where the two make one episode."""
    is_copy = event.path.startswith(_ONVIF_COPY) and usual_state_item(event)
    return replace(event, topic=original_path(event.path)) if is_copy else event


def twin_of(topic: str) -> Twin | None:
    """The pair whose second this stored topic is."""
    return next((twin for twin in TWINS if re.fullmatch(twin.second, topic)), None)


def topic_of(event: Event) -> str:
    """The topic with its source, as it is stored."""
    source = ",".join(f"{name}={value}" for name, value in sorted({**event.source, **event.key}.items()))
    return storable(f"{event.path}[{source}]" if source else event.path)


def view_of(topic: str) -> int | None:
    """The view area that a stored topic names, counted from 1."""
    return next((int(named[1]) for pattern in _VIEWS if (named := re.search(pattern, topic))), None)


def usual_state_item(event: Event) -> str | None:
    """For a topic that the camera has not declared."""
    return next((item for item in _STATE_ITEMS if item in event.data), None)
