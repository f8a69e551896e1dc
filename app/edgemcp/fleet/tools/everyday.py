"""What a fleet's compact view lists beside the search and the runners."""

EVERYDAY = (
    *("list_devices", "fleet_query", "fleet_compare", "fleet_apply", "fleet_health", "fleet_recording_gaps"),
    *("get_device_info", "health_check", "take_snapshot", "events_recap", "recording_coverage", "get_system_log"),
    *("get_image_settings", "ptz_preset_list", "ptz_preset_goto", "undo_change"),
)
