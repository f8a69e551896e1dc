import json

import pytest

from edgemcp.settings import SettingsStore, hash_token

NODE_FILE = {
    "vapixUser": "root",
    "vapixPass": "old-password",
    "vapixHost": "127.0.0.1",
    "accessLevel": "full",
    "directPortEnabled": True,
    "directPort": 8123,
    "bearerToken": "short",
    "theme": "dark",
    "somethingElse": [1],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_node_servers_file_opens_whole_and_is_saved_without_its_token(tmp_path, encoding):
    store = SettingsStore(tmp_path)
    store.path.write_text(json.dumps(NODE_FILE), encoding=encoding)
    store.save(store.current)
    saved = json.loads(store.path.read_text())
    assert saved.items() >= {key: value for key, value in NODE_FILE.items() if key != "bearerToken"}.items()
    assert saved["formatVersion"] == 1 and "short" not in store.path.read_text()
    assert SettingsStore(tmp_path).current.bearer_token_hash == hash_token("short")
    assert store.path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("content", ["", "{", "[]", '{"accessLevel":"root"}', '{"formatVersion":2}', "[" * 100_000])
def test_a_damaged_file_fails_closed_and_is_kept(tmp_path, content):
    store = SettingsStore(tmp_path)
    store.path.write_text(content)
    assert (store.current.access_level, store.current.direct_port_enabled) == ("readonly", False) and store.problem
    store.save(store.current.changed({"theme": "dark"}))
    assert [path.read_text() for path in tmp_path.glob("settings.damaged*")] == [content]
    assert (store.current.access_level, store.problem) == ("readonly", None)


def test_a_key_in_the_wrong_case_is_not_taken_for_an_unknown_one(tmp_path):
    (tmp_path / "settings.json").write_text('{"AccessLevel": "readonly"}')
    assert SettingsStore(tmp_path).current.access_level == "readonly"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "it is empty"),
        ('{"theme": "dark",}', "line 1"),
        ('{"requireApproval": null}', "requireApproval"),
        ('{"journalDays": "many"}', "journalDays"),
        ('{"accessLevel": "readonly", "AccessLevel": "full"}', "accessLevel is given twice"),
        ('{"webhookUrl": "htps://example.org/token"}', "(webhookUrl: it is not a host name"),
        ('{"formatVersion": 2}', "later release"),
    ],
)
def test_damage_is_named_and_a_save_switches_nothing_on(tmp_path, content, cause):
    store = SettingsStore(tmp_path)
    store.path.write_text(content)
    assert cause in store.problem
    store.save(store.current.changed({"theme": "dark"}))
    saved = store.current
    assert (saved.require_approval, saved.journal_enabled, saved.model_extra) == (True, False, {})
    assert (saved.journal_days, saved.journal_megabytes) == (3650, 10_000)


@pytest.mark.parametrize("make", [lambda path: path.mkdir(), lambda path: path.symlink_to("gone")])
def test_a_file_that_cannot_be_read_fails_closed(tmp_path, make):
    store = SettingsStore(tmp_path)
    make(store.path)
    assert store.problem and store.current.access_level == "readonly"


def test_a_file_from_a_windows_editor_is_not_damaged(tmp_path):
    store = SettingsStore(tmp_path)
    store.path.write_text(json.dumps(NODE_FILE, indent=2), encoding="utf-8-sig", newline="\r\n")
    assert (store.problem, store.current.access_level) == (None, "full")
