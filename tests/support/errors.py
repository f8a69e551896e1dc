from contextlib import contextmanager

import pytest

from edgemcp.errors import EdgeError


@contextmanager
def raises(code, words=""):
    with pytest.raises(EdgeError) as caught:
        yield caught
    assert caught.value.code == code, caught.value.as_json()
    assert words in f"{caught.value.message} {caught.value.hint}"
