"""Which tools give the rights that a restore's edits need. A restore does nothing that its caller could not do."""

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
}
"""From an `Edit.right` to the tools that do the same directly. The caller must be allowed every one of them."""
