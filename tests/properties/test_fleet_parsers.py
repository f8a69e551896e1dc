"""The inventory, its secrets and the package to install. Nothing here connects to an address that it reads."""

import csv
import io
import json
import tarfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edgemcp.common.yaml_text import write_yaml
from edgemcp.errors import EdgeError
from edgemcp.fleet.install.eap import read_eap
from edgemcp.fleet.inventory.reading import read_inventory
from edgemcp.fleet.inventory.secrets_file import read_secrets, save_secrets
from tests.support.strategies import near_bytes, near_json

GATE = {"name": "Gate", "url": "https://gate.example/a", "key_env": "A_KEY", "tags": ["a"], "fingerprint": "ab" * 32}
LOBBY = {"name": "Entré", "url": "lobby.example", "user": "fitter", "password_env": "A_PASSWORD", "insecure": "no"}
CSV = 'name,url,key_env,password_env,tags\nGate,https://gate.example,A_KEY,,"a, b"\nEntré,lobby.example,,A_PASSWORD,\n'
SECRETS = "# Site\nA_KEY=emcp_s3cret\nexport A_PASSWORD='s3cret word'\nURL@http://lobby.example=https://lobby.example\n"
SETUP = {"appName": "edgemcp", "version": "1.0.0", "architecture": "aarch64", "compatibleOsVersions": [{"min": "12"}]}
NAMES = st.text("aÅé東 ,;\"'#:|-", min_size=1, max_size=12).map(lambda text: " ".join(f"x{text}".split()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


def inventory(folder, suffix, content, secrets=None):
    (folder / "site.secrets").touch(0o600)
    (folder / "site.secrets").write_bytes(SECRETS.encode() if secrets is None else secrets)
    (folder / f"site.{suffix}").write_bytes(content)
    return read_inventory(folder / f"site.{suffix}", None)


@given(
    st.tuples(st.just("csv"), near_bytes(CSV, CSV.encode("utf-16"), CSV.encode("cp1252")))
    | st.tuples(st.just("yaml"), near_bytes(write_yaml({"cameras": [GATE, LOBBY]})))
    | st.tuples(st.just("yaml"), near_json({"cameras": [GATE | LOBBY]}).map(lambda each: json.dumps(each).encode()))
    | st.tuples(st.just("csv"), st.just(CSV.encode()), near_bytes(SECRETS))
)
def test_an_inventory_is_usable_or_an_error_that_names_the_file_and_no_secret(folder, files):
    try:
        entries = inventory(folder, *files)
    except EdgeError as error:
        facts = error.as_json()
        assert facts["file"] and "s3cret" not in facts["message"]
    else:
        assert entries and all(each.name and each.url.host and (each.key or each.credentials) for each in entries)


@given(
    st.lists(NAMES, min_size=1, max_size=3, unique=True),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_spreadsheet_and_yaml_give_the_same_cameras(folder, names, delimiter, encoding):
    cameras, sheet = [LOBBY | {"name": name} for name in names], io.StringIO()
    csv.writer(sheet, delimiter=delimiter).writerows([LOBBY, *(camera.values() for camera in cameras)])
    entries = inventory(folder, "csv", sheet.getvalue().encode(encoding))
    assert [entry.name for entry in entries] == names
    assert entries == inventory(folder, "yaml", write_yaml({"cameras": cameras}).encode(encoding))


@given(st.dictionaries(st.sampled_from(["A", "KEY@https://[::1]:8443", "b_1"]), st.text("aZ0_-=#:/", min_size=1)))
def test_kept_secrets_are_read_as_they_were_saved(folder, values):
    (path := folder / "kept.secrets").unlink(missing_ok=True)
    save_secrets(path, values)
    assert read_secrets(path) == values


def package(manifest):
    content, member = json.dumps(manifest).encode(), tarfile.TarInfo("manifest.json")
    member.size = len(content)
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


@given(
    near_json({"acapPackageConf": {"setup": SETUP}}).map(package)
    | near_bytes(package({"acapPackageConf": {"setup": SETUP}}))
)
def test_a_package_fits_only_its_architecture_or_is_an_error(folder, content):
    (folder / "a.eap").write_bytes(content)
    with suppress(EdgeError):
        eap = read_eap(folder / "a.eap")
        eap.require_fit({"Architecture": "aarch64", "Version": "12.5.1"})
        assert eap.architecture == "aarch64"
