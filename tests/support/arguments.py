"""Arguments for a tool, derived from its JSON schema and its example."""

import random
import re

from tests.support.odd import DEPTH, NUMBERS, OTHER_TYPES, TEXTS, TIMES, some

_ABOUT_TIME = re.compile(r"ISO|YYYY|date|time|today", re.IGNORECASE)
_FOR_PATTERNS = ["1", "x", "a.b", "07:00", "1x1", "1.0", "1_1", "1_1_1", "1m", "0" * 32, "_a._tcp", "com.axis.dt.a"]


def plain(schema):
    """A value that the schema allows."""
    if "enum" in schema or "default" in schema:
        return schema.get("default", schema.get("enum", [None])[0])
    match schema.get("type"):
        case "object":
            return {name: plain(schema["properties"][name]) for name in schema.get("required", ())}
        case "array":
            return [plain(schema["items"])] * schema.get("minItems", 1)
        case "integer" | "number":
            return schema.get("minimum", 1)
        case "boolean":
            return True
    return next((text for text in _FOR_PATTERNS if re.search(schema.get("pattern", ""), text)), "x")


def odd_values(schema, good):
    """Values of the schema's type, at and past its edges. In an object or a list, one part of `good` is odd."""
    match schema.get("type"):
        case "object":
            yield from _odd_objects(schema, good if isinstance(good, dict) else plain(schema))
        case "array":
            first, *rest = good if good and isinstance(good, list) else [plain(schema["items"])]
            yield from ([], [first] * 2, [first] * schema.get("maxItems", 1200))
            yield from ([odd, *rest] for odd in odd_values(schema["items"], first))
        case "integer" | "number":
            low, high = schema.get("minimum", -float("inf")), schema.get("maximum", float("inf"))
            yield from (low, high, str(low), low - 1, high + 1)
            yield from (number for number in NUMBERS if low <= number <= high)
        case "boolean":
            yield from (True, False)
        case "string":
            yield from schema.get("enum") or _odd_texts(schema, good)
        case _:
            yield from (*OTHER_TYPES, *NUMBERS, float("nan"), *TEXTS)


def _odd_texts(schema, good):
    longest = schema.get("maxLength", 65_536)
    texts = [*TEXTS, "x" * longest, "9" * longest, "東" * longest]
    texts += TIMES if _ABOUT_TIME.search(schema.get("description", "")) else []
    if isinstance(good, str):
        texts += [good + tail for tail in ("\0", "\n", ".", good)] + [good.upper(), good[:-1]]
        texts += [re.sub(r"\d+", digits, good) for digits in ("0", "٣", "9" * 15, "9" * 5000)]
    allowed = [text for text in texts if len(text) <= longest and re.search(schema.get("pattern", ""), text)]
    return list(dict.fromkeys([*allowed, "", "\ud800"]))


def _odd_objects(schema, good):
    yield {}
    known, others = schema.get("properties", {}), schema.get("additionalProperties", True)
    for name in good:
        yield {key: value for key, value in good.items() if key != name}
    free = {} if others is False else dict.fromkeys(good or ["x"], {} if others is True else others)
    for name, member in (free | known).items():
        yield from (good | {name: odd} for odd in odd_values(member, good.get(name)))
    if free:
        yield from (good | {name: "1"} for name in TEXTS)


def arguments_for(tool, count, **fixed):
    """The example; mostly it with one odd part, so that it gets past validation; then mixtures and wrong types."""
    good, chance = {**tool.example, **fixed}, random.Random(tool.name)
    yield good
    singles = list(odd_values(tool.schema, good))
    yield from some(singles, count, tool.name)
    members = tool.schema["properties"]
    choices = {name: list(odd_values(members[name], good.get(name))) for name in members if name != "confirm"}
    for _ in range(min(count * DEPTH // 3, len(singles)) if choices else 0):
        names = chance.sample(sorted(choices), min(len(choices), chance.randint(2, 3)))
        yield good | {name: chance.choice(choices[name]) for name in names}
    periods = [{"start": start, "end": end} for start in TIMES for end in TIMES[:11]]
    if members.keys() >= {"start", "end"}:
        yield from (good | period for period in some(periods, 1, tool.name))
    yield from some((good | {name: odd} for name in members for odd in OTHER_TYPES), 1, tool.name)[: DEPTH // 10 + 1]
