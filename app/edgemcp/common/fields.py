"""Described data that a caller supplies: a tool's arguments, and the definitions of watches."""

from typing import Any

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
