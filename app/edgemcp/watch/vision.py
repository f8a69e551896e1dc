"""The optional vision model: any OpenAI-compatible endpoint that the administrator has entered."""

from collections.abc import Callable

from edgemcp.settings import Settings


class Vision:
    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings = settings

    @property
    def is_configured(self) -> bool:
        return bool(self._settings().vision_url)
