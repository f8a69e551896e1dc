"""What every section of a baseline provides.

A section is a set of items by name, each with its settings: `{"Low": {"parameters": "fps=5"}}`. It holds no secret and
no value that changes by itself. An item refers to another by its name, never by an id, so that it stays true when the
id changes or on another camera.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from edgemcp.camera.writing.plan import Step
from edgemcp.common.json import Json
from edgemcp.vapix.client import Camera

Items = dict[str, Json]


@dataclass(frozen=True)
class Edit:
    """One step of a restore."""

    item: str
    step: Step
    apply: Callable[[], Awaitable[object]]
    """Writes and reads back. It looks up ids when it runs, since an earlier edit may have made the thing."""
    right: str
    """What the caller must be allowed, such as `overlay.remove`. The tools' layer knows which tool gives that right."""
    parameters: tuple[str, ...] = ()
    """The raw parameters that it writes, for the allow-list."""
    needs: tuple[tuple[str, str], ...] = ()
    """Each section and item that it refers to and the camera lacks. It can run only after the edits that make them."""
    other_presets: int | None = None
    """Where it adds a preset, how many its view has by then, for the administrator's limit."""


@dataclass(frozen=True)
class LeftAlone:
    """A difference that cannot be put back."""

    item: str
    reason: str


@dataclass(frozen=True)
class Section:
    name: str
    item_type: Any
    """The type of one item's settings. pydantic checks a file's item against it, and turns text into its values."""
    read: Callable[[Camera], Awaitable[Items]]
    """Raises if any part cannot be read. NOT_SUPPORTED and APP_NOT_INSTALLED mean that the camera lacks it."""
    plan: Callable[[Camera, Items, Items], Awaitable[list[Edit | LeftAlone]]] | None = None
    """Finds, by reading only, the edits that lead from the present items to the wanted ones. None if it is read-only.

    An item that is not wanted is removed, where such things can be. A setting that is not named stays as it is.
    """
    portable: Callable[[Items], Items] | None = None
    """Keeps what can be copied to another camera: no names, positions, zones or lens settings. None if nothing can."""
    invents_names: bool = False
    """The camera has no names for these items, so a hand-written file may call one of them anything."""
