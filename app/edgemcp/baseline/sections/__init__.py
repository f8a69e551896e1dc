"""One module a section. Each declares its `SECTION`."""

import importlib
from functools import cache
from importlib.util import find_spec

from edgemcp.baseline.section import Section

# In the order of a restore, so that a thing exists before what refers to it.
_WRITABLE = (
    *("apps", "time", "image", "streams", "overlays", "recording", "ports", "mqtt"),
    *("presets", "tours", "scenarios", "schedules", "rules"),
)
_READ_ONLY = ("firmware", "masks", "accounts", "network")


@cache
def all_sections() -> dict[str, Section]:
    modules = {name: f"{__name__}.{name}" for name in (*_WRITABLE, *_READ_ONLY)}
    return {name: importlib.import_module(module).SECTION for name, module in modules.items() if find_spec(module)}
