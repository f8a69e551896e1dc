"""Times, addresses, names, YAML, settings and redaction: a sound value or the documented error."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from zoneinfo import ZoneInfo

from hypothesis import example, given
from hypothesis import strategies as st

from edgemcp.access import Level
from edgemcp.catalog.views import parse_view
from edgemcp.common.names import pick
from edgemcp.common.redaction import redact, redact_dump, redact_text
from edgemcp.common.times import parse_period, parse_time
from edgemcp.common.yaml_text import read_yaml, write_yaml
from edgemcp.errors import EdgeError
from edgemcp.net.address import parse_origin, parse_url
from edgemcp.settings import Settings, SettingsStore
from tests.support.catalog import CATALOG
from tests.support.strategies import json_values, near, near_bytes, near_json, texts, whole_texts

ZONES = st.sampled_from(["UTC", "Europe/Stockholm", "Australia/Lord_Howe", "America/Havana", "Asia/Kathmandu"]).map(
    ZoneInfo
)
NOWS = st.builds(datetime.fromtimestamp, st.integers(10**9, 2 * 10**9), ZONES)
NOW = datetime(2025, 10, 26, 12, tzinfo=ZoneInfo("Europe/Stockholm"))
SETTINGS = Settings().model_dump(mode="json", by_alias=True) | {"vapixHost": "cam.example", "bearerToken": "t" * 16}
SECRETS = st.text("abcXYZ019-_.~+", min_size=8, max_size=30).map("s3c{}".format)
YAML = "a: &x [1, 'b', {c: \"d\\n\"}]\ne:\n  <<: {f: ~}\n  g: *x\n  h: |\n    text\n? i\n: - j\n"


@given(near("2025-10-26 02:30", "2025-03-30T01:00:00+01:00", "-1.5h", "yesterday", "20251026T0130"), NOWS)
@example("9999-12-31T23:59:59Z", NOW)
@example("0001-01-01", NOW)
def test_a_time_that_is_taken_can_be_computed_with(text, now):
    with suppress(EdgeError):
        moment = parse_time(text, now)
        assert moment.tzinfo is now.tzinfo
        assert datetime.fromtimestamp(moment.timestamp(), now.tzinfo).astimezone(UTC) == moment.astimezone(UTC)


@given(NOWS, NOWS)
def test_a_time_is_read_as_it_was_written(moment, now):
    assert parse_time(moment.isoformat(), now).timestamp() == moment.timestamp()


@given(NOWS, st.integers(1, 3 * 86400), st.sampled_from(["hour", "day"]))
@example(NOW, 86400, "hour")
def test_the_edges_of_a_period_rise_from_its_start_to_its_end(now, seconds, unit):
    edges = [edge.timestamp() for edge in parse_period(f"-{seconds}s", "now", now).edges(unit)]
    assert (edges[0], edges[-1]) == (now.timestamp() - seconds, now.timestamp())
    assert all(0 < later - earlier <= (3600 if unit == "hour" else 25 * 3600) for earlier, later in pairwise(edges))


@given(near("https://cam.example:8443/a?b#c", "192.0.2.1", "[2001:db8::1]:80", "fe80::1%eth0", "kamera.xn--p1ai"))
def test_an_address_means_the_same_when_it_is_read_again(text):
    with suppress(EdgeError):
        origin = parse_origin(text)
        assert origin.scheme in ("http", "https") and origin.user is None and 0 < origin.port < 65536
        assert str(parse_url(text)).isascii()
        assert str(parse_origin(str(origin))) == str(origin)


@given(st.dictionaries(st.integers(0, 20), texts, max_size=5), texts, st.booleans())
def test_an_id_picks_itself_and_other_text_only_what_it_fits(names, wanted, whole):
    assert [pick(str(key), names, "thing", whole=whole) for key in names] == list(names)
    with suppress(EdgeError):
        key, word = pick(wanted, names, "thing", whole=whole), wanted.strip().casefold()
        name = names[key].casefold()
        assert word == str(key) or (word == name.strip() if whole else word in name)


@given(near("compact,ptz", "all"))
def test_a_view_names_only_what_there_is(text):
    with suppress(EdgeError):
        assert parse_view(text, CATALOG) <= {"all", "compact", *(tool.toolset for tool in CATALOG.values())}


@given(near(YAML, '%YAML 1.1\n---\n- !!str a\n- "\\u00e9\\x41"\n...\n'))
def test_yaml_is_plain_data_or_an_error_with_a_line_of_the_text(text):
    try:
        json.dumps(read_yaml(text).content)
    except EdgeError as error:
        line = error.details.get("line", 1)
        assert 1 <= line <= len(text.splitlines()) + 1


@given(st.dictionaries(whole_texts, whole_texts | st.lists(whole_texts, max_size=3), max_size=4))
@example({"a": "10\N{NO-BREAK SPACE}km", "b": "a\x85b", "<<": "null", "c": "a\u2028 b"})
def test_yaml_is_read_as_it_was_written(content):
    assert read_yaml(write_yaml(content)).content == content


@given(near_bytes(json.dumps(SETTINGS)) | near_json(SETTINGS).map(lambda value: json.dumps(value).encode()))
def test_any_settings_file_is_used_or_fails_closed(tmp_path_factory, content):
    store = SettingsStore(tmp_path_factory.getbasetemp())
    store.path.write_bytes(content)
    settings = store.current
    assert json.dumps(settings.public())
    assert not store.problem or (settings.access_level, settings.direct_port_enabled) == (Level.READONLY, False)


@given(st.dictionaries(st.sampled_from(sorted(SETTINGS)), texts | json_values(), min_size=1, max_size=2))
def test_settings_that_are_taken_open_again_as_they_were(tmp_path_factory, changes):
    with suppress(EdgeError):
        settings, folder = Settings().changed(changes), tmp_path_factory.getbasetemp()
        SettingsStore(folder).save(settings)
        assert SettingsStore(folder).current == settings


@given(SECRETS, texts, texts)
def test_a_known_secret_survives_in_no_value(secret, before, after):
    text = before + secret + after
    assert secret not in json.dumps(redact({"a": [{"b": text}]}, [secret])) + redact_dump(text, [secret])


@given(
    SECRETS,
    st.sampled_from(
        ["rtsp://u:{}@h/", "?password={}&a=b", '"streamKey": "{}"', "Authorization: Bearer {}", "Root.Pass={}"]
    ),
    texts,
    texts,
)
def test_an_unknown_secret_in_a_known_form_does_not_survive(secret, form, before, after):
    text = f"{before}\n{form.format(secret)}\n{after}"
    assert secret not in redact_text(text) + redact_dump(text)


@given(SECRETS, st.sampled_from(["password", "vapixPass", "Network.SNMP.ReadCommunity", "api_key"]), json_values())
def test_a_secret_name_hides_its_text_at_any_depth(secret, name, beside):
    assert secret not in json.dumps(redact([beside, {"a": {name: secret}, "b": {name: [secret]}}]))
