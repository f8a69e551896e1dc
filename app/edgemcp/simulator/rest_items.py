"""Checks that the collections of several REST APIs share."""

import re
from collections.abc import Mapping
from typing import Any

from edgemcp.simulator.json_cgi import CgiError, Params
from edgemcp.simulator.rest import INVALID

Item = dict[str, Any]
Rule = type | str
"""A member's type, or the pattern of a text."""


def checked(data: Params, rules: Mapping[str, Rule], *required: str) -> Item:
    """The members of an object, which may only be those that have a rule."""
    for name in (*required, *data.values):
        rule = rules.get(name)
        if rule is None:
            raise invalid(f"unknown field {name}")
        value = data.get(name, str if isinstance(rule, str) else rule)
        if isinstance(rule, str) and not re.fullmatch(rule, value, re.ASCII | re.DOTALL):
            raise data.invalid(name)
    return dict(data.values)


def invalid(why: str) -> CgiError:
    return CgiError(INVALID, f"Validation error: {why}")
