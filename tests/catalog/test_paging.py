import pytest

from edgemcp.catalog.paging import MAX_RESULT_BYTES, Paged, fill_page, from_cursor, page, to_cursor


def pages_of(entries, paged, limit):
    pages, offset = [], 0
    while offset is not None:
        result = page({"rows": entries}, paged, offset, {"most": limit})
        pages.append(result["rows"])
        offset = result.get("truncated", {}).get("next_offset")
    return pages


@pytest.mark.parametrize(
    ("newest_last", "limit", "pages"),
    [(False, 2, [[0, 1], [2, 3], [4]]), (True, 2, [[3, 4], [1, 2], [0]]), (False, 5, [[0, 1, 2, 3, 4]])],
)
def test_a_limit_pages_to_the_end(newest_last, limit, pages):
    assert pages_of(list(range(5)), Paged("rows", newest_last, limit="most"), limit) == pages


def test_the_size_cuts_a_page_before_the_limit_does():
    entries = [letter * (MAX_RESULT_BYTES // 3) for letter in "abcde"]
    assert pages_of(entries, Paged("rows", limit="most"), 4) == [entries[:2], entries[2:4], entries[4:]]


def test_an_entry_larger_than_a_page_gets_its_own():
    assert fill_page(["x" * 100, "y"], room=10) == ["x" * 100]


def test_a_cursor_reads_back():
    assert from_cursor(to_cursor((-5, 17))) == (-5, 17)
