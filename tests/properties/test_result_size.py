"""Paging loses and repeats nothing, and what is shortened says so."""

import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgemcp.catalog.size import MAX_RESULT_BYTES, Paged, fit, page, size_of
from edgemcp.errors import EdgeError

LONG = st.builds(str.__mul__, st.sampled_from(["a", "東", '"', "\0", "\ud800"]), st.integers(0, 4500))
HUGE = st.builds(str.__mul__, LONG, st.integers(1, 12))
BULK = st.recursive(
    HUGE | st.integers(0, 9000).map(lambda count: [10**6] * count) | st.integers(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc") | HUGE, inner, max_size=3),
    max_leaves=5,
)


@given(st.lists(LONG, max_size=30), st.booleans(), st.booleans())
def test_the_pages_are_the_whole(texts, newest_last, as_object):
    entries = [(str(at), text) for at, text in enumerate(texts)]
    result, pages, offset = {"count": len(entries), "entries": dict(entries) if as_object else entries}, [], 0
    while offset is not None:
        part = fit(page(result, Paged("entries", newest_last), offset))
        assert size_of(part) <= MAX_RESULT_BYTES
        pages.append(list(part["entries"].items() if as_object else part["entries"]))
        offset = part.get("truncated", {}).get("next_offset")
    assert [entry for part in (pages[::-1] if newest_last else pages) for entry in part] == entries


@pytest.mark.filterwarnings("ignore:Generating overly large repr")
@given(st.dictionaries(st.sampled_from("abc") | HUGE, BULK, max_size=3))
def test_a_result_fits_or_is_refused_and_is_never_cut_silently(result):
    original = copy.deepcopy(result)
    try:
        fitted = fit(result)
    except EdgeError:
        assert size_of(original) > MAX_RESULT_BYTES
    else:
        assert size_of(fitted) <= MAX_RESULT_BYTES
        assert fitted == original or fitted["truncated"]["shortened"]
    assert result == original
