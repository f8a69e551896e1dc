"""The tools that people ask for most. The compact view lists them, and the search ranks them a little higher."""

EVERYDAY = (
    "get_device_info",
    "health_check",
    "events_search",
    "events_recap",
    "get_time",
    "get_capabilities",
    "take_snapshot",
    "get_image_settings",
    "set_image_settings",
    "autofocus",
    "ptz_move",
    "ptz_query",
    "ptz_preset_list",
    "ptz_preset_goto",
    "io_get_inputs",
    "io_set_output",
    "recording_coverage",
    "aoa_get_triggered_alerts",
    "get_system_log",
    "undo_change",
)
