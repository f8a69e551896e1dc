"""inventory.py STAGE COMPONENTS...: collects the wheels' licences and writes the package's CycloneDX SBOM."""

import json
import re
import sys
from importlib.metadata import PathDistribution
from pathlib import Path
from typing import Any
from urllib.parse import quote

from acap.manifest import load, setup_of

SITE_PACKAGES = "python/lib/python3.13/site-packages"


def _from_debian(line: str) -> dict[str, Any]:
    name, version, licence = line.split(maxsplit=2)
    source = "gcc-12" if name == "libgcc" else name
    purl = f"pkg:deb/debian/{source}@{quote(version, safe='')}"
    return {"type": "library", "name": name, "version": version, "purl": purl, "licenses": [{"expression": licence}]}


def _from_wheel(folder: Path, licences: Path) -> dict[str, Any]:
    metadata = PathDistribution(folder).metadata
    name, version = re.sub(r"[_.]", "-", metadata["Name"].lower()), metadata["Version"]
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    texts = [
        path.read_bytes()
        for path in files
        if re.search(r"licen[sc]e|copying|notice", str(path.relative_to(folder)), re.IGNORECASE)
    ]
    if not texts:
        sys.exit(f"{name} ships no licence text.")
    (licences / f"{name}.txt").write_bytes(b"\n\n".join(texts))
    component = {"type": "library", "name": name, "version": version, "purl": f"pkg:pypi/{name}@{version}"}
    if expression := metadata.get_all("License-Expression"):
        return component | {"licenses": [{"expression": expression[0]}]}
    classes = [
        line.rpartition(":: ")[2] for line in metadata.get_all("Classifier", []) if line.startswith("License ::")
    ]
    names = [text.splitlines()[0] for text in metadata.get_all("License", [])] or classes
    return component | {"licenses": [{"license": {"name": text}} for text in names]}


def main(stage: Path, *components: Path) -> None:
    setup = setup_of(load(stage / "manifest.json"))
    wheels = [
        path for path in sorted((stage / SITE_PACKAGES).glob("*.dist-info")) if not path.name.startswith("edgemcp-")
    ]
    sbom = {
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {"component": {"type": "application", "name": setup["appName"], "version": setup["version"]}},
        "components": [
            *(_from_debian(line) for path in components for line in path.read_text(encoding="utf-8").splitlines()),
            *(_from_wheel(folder, stage / "licenses") for folder in wheels),
        ],
    }
    (stage / "sbom.cdx.json").write_text(json.dumps(sbom, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
