import pytest

from edgemcp.catalog.size import MAX_RESULT_BYTES, fit, size_of


@pytest.mark.parametrize(
    ("bulk", "path", "total"),
    [
        ({"items": [{"n": n} for n in range(9000)]}, "data.items", 9000),
        ({f"key{n}": n for n in range(9000)}, "data", 9000),
        ({"text": "é" * 90_000}, "data.text", 90_000),
    ],
)
def test_the_bulk_is_shortened_and_the_result_says_where(bulk, path, total):
    result = fit({"name": "kept", "data": bulk})
    assert MAX_RESULT_BYTES * 0.8 < size_of(result) <= MAX_RESULT_BYTES and result["name"] == "kept"
    assert result["truncated"]["shortened"][path]["total"] == total


def test_two_large_lists_both_keep_something():
    result = fit({"before": ["x" * 50] * 2000, "after": ["y" * 50] * 2000})
    assert size_of(result) <= MAX_RESULT_BYTES and result["before"] and result["after"]
