"""The use cases that every camera has. None needs a model."""

from functools import cache

from edgemcp.watch.setup.definitions import UseCase

_DEFINITIONS = (
    {
        "name": "after_hours_presence",
        "description": (
            "Movement, a person or a vehicle outside the opening hours. They are 06:00-22:00 unless the plan "
            'opening_hours says otherwise, as in {"hours": ["mon-fri 08:00-18:00", "sat 09:00-13:00"]}.'
        ),
        "trigger": {"type": "events", "kinds": ["object", "motion", "fence", "loitering", "line_crossing", "pir"]},
        "rule": {
            "all": [
                {"field": "time", "op": "not_during", "value_from": "plan.opening_hours.hours", "value": "06:00-22:00"}
            ]
        },
    },
    {
        "name": "occupancy_over_limit",
        "description": 'More than 10 in an area, or than the plan limit says, as in {"max": 25}. Read once a minute.',
        "trigger": {"type": "interval", "measure": "occupancy"},
        "rule": {"all": [{"field": "value", "op": "gt", "value_from": "plan.limit.max", "value": "10"}]},
        "cooldown_seconds": 900,
    },
    {
        "name": "recording_stopped",
        "description": "The view is not being recorded to the SD card or network share. Read once a minute.",
        "trigger": {"type": "interval", "measure": "recording"},
        "rule": {"all": [{"field": "recording", "op": "eq", "value": "false"}]},
        "severity": "critical",
        "cooldown_seconds": 3600,
    },
    {
        "name": "setup_drift",
        "description": (
            "The camera's set-up differs from the newest named baseline, or from the one that the monitor's measure "
            "names, as in baseline:handover. One alert for each new difference. Read every 15 minutes."
        ),
        "trigger": {"type": "interval", "measure": "baseline:*", "every_seconds": 900},
        "rule": {"all": [{"field": "new_differences", "op": "gt", "value": "0"}]},
        "cooldown_seconds": 0,
    },
    {
        "name": "tampering",
        "description": "The camera is covered, turned, opened or struck, or the whole scene changes.",
        "trigger": {"type": "events", "kinds": ["tampering", "scene_change"]},
        "severity": "critical",
        "report": {"period": "weekly"},
    },
)

RESERVED = ("after_hours_presence", "occupancy_over_limit", "recording_stopped", "tampering")
"""No author can take these names. Any other may be in a file or backup that is older than the built-in use case."""


@cache
def shipped() -> tuple[UseCase, ...]:
    return tuple(map(UseCase.model_validate, _DEFINITIONS))
