import os

import pytest

from edgemcp.storage.secret_file import replace_file


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    replace_file(path := tmp_path / "secrets", "old")
    with pytest.raises(UnicodeError):
        replace_file(path, "\ud800")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("secrets", "old")]
    assert path.stat().st_mode & 0o777 == 0o600


def test_the_draft_of_a_killed_process_is_removed_and_a_fresh_one_is_left(tmp_path):
    for name in ("killed", "fresh"):
        (tmp_path / f".secrets.draft-{name}").touch()
    os.utime(tmp_path / ".secrets.draft-killed", (0, 0))
    replace_file(tmp_path / "secrets", "new")
    assert sorted(each.name for each in tmp_path.iterdir()) == [".secrets.draft-fresh", "secrets"]
