"""Which tools give the rights that a restore's edits need. A restore does nothing that its caller could not do."""

from edgemcp.tools.events.rule_permissions import DIRECT_TOOLS

RIGHTS: dict[str, tuple[str, ...]] = {
    "image.set": ("set_image_settings",),
    "parameter.set": ("set_params",),
    "overlay.add_text": ("overlay_add_text",),
    "overlay.add_image": ("overlay_add_image",),
    "overlay.set_text": ("overlay_set_text",),
    "overlay.set_image": ("overlay_set_image",),
    "stream_profile.create": ("streamprofile_create",),
    "stream_profile.update": ("streamprofile_update",),
    "stream_profile.remove": ("streamprofile_remove",),
    "time_zone.set": ("set_time",),
    "ntp.set": ("ntp_set_client_configuration",),
    "recording.set_continuous": ("recording_set_continuous",),
    "retention.set": ("storage_set_retention",),
    "mqtt.configure": ("mqtt_configure_client",),
    "mqtt.activate": ("mqtt_activate_client",),
    "mqtt.deactivate": ("mqtt_deactivate_client",),
    "mqtt.publish": ("mqtt_configure_event_publication",),
    "mqtt.subscribe": ("mqtt_configure_subscription",),
    "app.control": ("control_app",),
    "overlay.remove": ("overlay_remove",),
    "scenario.add": ("aoa_create_scenario",),
    "scenario.change": ("aoa_update_scenario",),
    "scenario.remove": ("aoa_remove_scenario",),
    "schedule.add": ("eventschedule_create",),
    "schedule.change": ("eventschedule_update",),
    "schedule.replace": ("eventschedule_create", "eventschedule_remove"),
    "schedule.remove": ("eventschedule_remove",),
    "preset.save": ("ptz_preset_save", "ptz_preset_goto"),
    "preset.save_during_tour": ("ptz_preset_save", "ptz_preset_goto", "guardtour_set_running"),
    "preset.rename": ("ptz_preset_save",),
    "preset.remove": ("ptz_preset_remove",),
    "tour.add": ("guardtour_create", "guardtour_add_preset"),
    "tour.change": ("guardtour_create", "guardtour_add_preset", "guardtour_remove_preset"),
    "tour.remove": ("guardtour_remove",),
    "rule.disable": ("action_rule_set_enabled",),
    "rule.remove": ("action_rule_remove",),
    **{f"rule.enable.{kind}": ("action_rule_set_enabled", name) for kind, name in DIRECT_TOOLS.items()},
    **{f"rule.add.{kind}": ("action_rule_create", name) for kind, name in DIRECT_TOOLS.items()},
    **{
        f"rule.replace.{kind}": ("action_rule_create", "action_rule_remove", name)
        for kind, name in DIRECT_TOOLS.items()
    },
}
"""From an `Edit.right` to the tools that do the same directly. The caller must be allowed every one of them."""
