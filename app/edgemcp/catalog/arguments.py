"""How a tool describes its arguments, and the arguments that many tools share."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

MAX_TEXT = 65536


def arg(description: str, **limits: Any) -> Any:
    """For `Annotated`. `limits` are pydantic's: ge, le, min_length, max_length, pattern."""
    return Field(description=description, **limits)


class Fields(BaseModel):
    """The base of an argument that is an object."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True, str_max_length=MAX_TEXT)

    def given(self) -> dict[str, Any]:
        """What the caller gave, as JSON."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)


_VIEW = "View area: its number, from 1, or its name (get_view_areas)."
View = Annotated[str, arg(_VIEW)]
OptionalView = Annotated[str | None, arg(_VIEW)]
Channel = Annotated[int, arg("Image sensor, counted from 0.", ge=0, le=63)]
ViewIndex = Annotated[int, arg("View area, counted from 0: its `camera` number less one.", ge=0, le=999)]
