"""pack.py STAGE FOLDER: packs the staged files into an .eap, in the layout of Axis's acap-build."""

import gzip
import io
import os
import sys
import tarfile
from pathlib import Path

from acap.manifest import Manifest, file_name, load, setup_of

EXTRAS = ("python", "licenses", "sbom.cdx.json")
ORDER = ("edgemcp", "package.conf", "param.conf", "LICENSE", "manifest.json", *EXTRAS, "html", "lib")


def package_conf(manifest: Manifest) -> str:
    """What AXIS OS 12 reads beside the manifest."""
    setup = setup_of(manifest)
    major, minor, micro = setup["version"].split(".")
    values = {
        "PACKAGENAME": setup["friendlyName"],
        "APPTYPE": setup["architecture"],
        "APPNAME": setup["appName"],
        "APPID": "",
        "LICENSENAME": "Available",
        "LICENSEPAGE": "none",
        "VENDOR": setup["vendor"],
        "REQEMBDEVVERSION": "2.0",
        "APPMAJORVERSION": major,
        "APPMINORVERSION": minor,
        "APPMICROVERSION": micro,
        "APPGRP": "sdk",
        "APPUSR": "sdk",
        "APPOPTS": "",
        "OTHERFILES": " ".join(EXTRAS),
        "SETTINGSPAGEFILE": manifest["acapPackageConf"]["configuration"]["settingPage"],
        "SETTINGSPAGETEXT": "",
        "VENDORHOMEPAGELINK": "",
        "PREUPGRADESCRIPT": "",
        "POSTINSTALLSCRIPT": "",
        "STARTMODE": setup["runMode"],
        "HTTPCGIPATHS": "",
    }
    return "".join(
        f"{key}=''\n" if key == "VENDORHOMEPAGELINK" else f'{key}="{value}"\n' for key, value in values.items()
    )


def pack(stage: Path, folder: Path) -> Path:
    manifest, time = load(stage / "manifest.json"), int(os.environ.get("SOURCE_DATE_EPOCH") or 0)
    generated = {"package.conf": package_conf(manifest).encode(), "param.conf": b""}

    def normalised(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        mode = 0o600 if entry.name == "manifest.json" else entry.mode
        return entry.replace(mtime=time, uid=0, gid=0, uname="", gname="", mode=mode, deep=False)

    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for name in ORDER:
            if name in generated:
                entry = tarfile.TarInfo(name)
                entry.size = len(generated[name])
                archive.addfile(normalised(entry), io.BytesIO(generated[name]))
            else:
                archive.add(stage / name, name, filter=normalised)
    folder.mkdir(parents=True, exist_ok=True)
    package = folder / file_name(manifest)
    package.write_bytes(gzip.compress(content.getvalue(), mtime=0))
    return package


if __name__ == "__main__":
    print(pack(*map(Path, sys.argv[1:])))
