"""The arguments that many tools share."""

from typing import Annotated

from edgemcp.common.fields import arg

_VIEW = "View area: its number, from 1, or its name (get_view_areas)."
View = Annotated[str, arg(_VIEW)]
OptionalView = Annotated[str | None, arg(_VIEW)]
Channel = Annotated[int, arg("Image sensor, counted from 0.", ge=0, le=63)]
ViewIndex = Annotated[int, arg("View area, counted from 0: its `camera` number less one.", ge=0, le=999)]
