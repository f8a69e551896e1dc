"""Checks on camera data that we compute from. What does not fit is a BAD_REPLY, never a guess."""

import math
import re
from datetime import MAXYEAR, MINYEAR, datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from edgemcp.errors import Code, EdgeError

_IDENTIFYING = re.compile(r"(?:id|identity|key|name|alias|category|channel|camera|version)$", re.IGNORECASE)


def within_calendar(moment: datetime) -> datetime:
    """In the first and the last year, a change of zone or a day's step can overflow."""
    if moment.year in (MINYEAR, MAXYEAR):
        raise ValueError(f"the year {moment.year} is out of range")
    return moment


Moment = Annotated[AwareDatetime, AfterValidator(within_calendar)]


class Shape(BaseModel):
    """A reply's members in camelCase, read as snake_case."""

    model_config = ConfigDict(alias_generator=to_camel, defer_build=True, allow_inf_nan=False)

    @classmethod
    def of(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            problem = error.errors()[0]
            raise misshapen(f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}") from None


def misshapen(problem: str) -> EdgeError:
    return EdgeError(Code.BAD_REPLY, f"The camera's reply is not in the documented form ({problem}).")


def records(items: object, *keys: str) -> list[dict[str, Any]]:
    """A list of objects that all have these members. One that identifies an item is text or a number."""
    if not isinstance(items, list) or not all(isinstance(item, dict) and item.keys() >= set(keys) for item in items):
        raise misshapen(f"expected a list of objects{' with ' if keys else ''}{', '.join(keys)}")
    for key in filter(_IDENTIFYING.search, keys):
        if not all(isinstance(item[key], str | int | float) for item in items):
            raise misshapen(f"{key} is neither text nor a number")
    return items


def texts(items: object, what: str) -> list[str]:
    if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
        raise misshapen(f"{what} is not a list of texts")
    return items


def number(text: str | None, what: str) -> int | float:
    """A number that the camera sent as text."""
    value = scalar(text or "")
    if isinstance(value, str):
        raise misshapen(f"{what} is {text!r}, not a number")
    return value


def scalar(text: str) -> int | float | str:
    """A number if the text is one, else the text."""
    if re.fullmatch(r"\s*[-+]?\d{1,18}\s*", text, re.ASCII):
        return int(text)
    if re.fullmatch(r"\s*[-+]?\d*\.\d+\s*", text, re.ASCII) and math.isfinite(float(text)):
        return float(text)
    return text


def flag(text: str | None, what: str) -> bool:
    """A boolean in any of the camera's spellings."""
    word = (text or "").strip().lower()
    if word not in ("yes", "true", "on", "1", "no", "false", "off", "0"):
        raise misshapen(f"{what} is {text!r}, not yes or no")
    return word in ("yes", "true", "on", "1")
