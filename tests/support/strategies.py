"""Hypothesis strategies for what parsers are given."""

from contextlib import suppress

from hypothesis import strategies as st

from tests.support.odd import NUMBERS, TEXTS, TIMES, json_changes, replaced

_PIECES = st.sampled_from([*(text for text in TEXTS if len(text) < 10_000), *TIMES, *"\t\r\n:;#&'-+@?!|<>]}"])

texts = _PIECES | st.text(st.characters(), max_size=30)
whole_texts = st.text(max_size=20)
"""With no lone surrogate."""


def json_values(text=texts):
    scalars = st.none() | st.booleans() | st.sampled_from(NUMBERS) | st.integers() | text
    return st.recursive(
        scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(text, inner, max_size=4), max_leaves=8
    )


@st.composite
def _edited(draw, samples, pieces):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(pieces) + text[at + draw(st.sampled_from([0, 0, 1, 2, 5, 20, 10**6])) :]
    return text


def near(*samples):
    """Good texts with up to three edits, and now and then any text."""
    return st.one_of(_edited(samples, texts), _edited(samples, st.text("0123456789", max_size=4)), texts)


def near_bytes(*samples):
    pieces = st.binary(max_size=4) | texts.map(lambda text: text.encode(errors="surrogatepass"))
    return _edited([each.encode() if isinstance(each, str) else each for each in samples], pieces) | st.binary()


@st.composite
def near_json(draw, value):
    """A good value with one or two parts changed."""
    changes = st.sampled_from(list(json_changes(value)))
    for path, new in draw(st.lists(changes, min_size=1, max_size=2)):
        with suppress(LookupError, TypeError):  # The first change took the place of the second.
            value = replaced(value, path, new)
    return value
