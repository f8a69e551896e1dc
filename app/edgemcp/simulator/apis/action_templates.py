"""The actions that a rule can have, and the parameters that each needs."""

from dataclasses import dataclass

from edgemcp.simulator.profiles import ALL, EVERYTHING, MODERN

RECIPIENTS = {
    "com.axis.recipient.http": (
        *("upload_url", "login", "password"),
        *("proxy_host", "proxy_port", "proxy_login", "proxy_password", "qos"),
    )
}
_WITH_LIGHT = EVERYTHING | {"factory"}
_RECORDING = "stream_options pre_duration post_duration storage_id"
_LIGHT = "source level fade_in fade_out frequency"
_CLIP = "location audiooutput audiodeviceid audiooutputid repeat volume"
_PRESET = "channel preset_name home_timeout"
# The token after com.axis.action, the profiles that have it, its parameters.
_TABLE = (
    ("fixed.recording.storage", MODERN, _RECORDING),
    ("unlimited.recording.storage", MODERN, _RECORDING),
    ("fixed.light", _WITH_LIGHT, f"{_LIGHT} duration"),
    ("unlimited.light", _WITH_LIGHT, _LIGHT),
    ("fixed.io.toggle", ALL, "port state duration"),
    ("unlimited.io.toggle", ALL, "port state"),
    ("fixed.play.audioclip", MODERN, _CLIP),
    ("unlimited.play.audioclip", MODERN, _CLIP),
    ("fixed.goto.preset", EVERYTHING, _PRESET),
    ("unlimited.goto.preset", EVERYTHING, _PRESET),
    ("fixed.mqttpublish", ALL, "topic use_device_prefix payload qos retained"),
    ("fixed.ledcontrol", ALL, "led color duration interval"),
    ("fixed.notification.http", ALL, "parameters message method http_headers body"),
)


@dataclass(frozen=True)
class Template:
    token: str
    parameters: tuple[str, ...]
    recipient: str | None

    @property
    def is_unlimited(self) -> bool:
        """Whether the action lasts as long as the rule's conditions hold."""
        return self.token.startswith("com.axis.action.unlimited.")

    @property
    def recipient_parameters(self) -> tuple[str, ...]:
        return RECIPIENTS[self.recipient] if self.recipient else ()


def templates_of(profile: str) -> dict[str, Template]:
    templates = [
        Template(
            f"com.axis.action.{name}",
            tuple(parameters.split()),
            "com.axis.recipient.http" if name.endswith(".http") else None,
        )
        for name, profiles, parameters in _TABLE
        if profile in profiles
    ]
    return {template.token: template for template in templates}
