import shutil
import subprocess
from pathlib import Path

import pytest

from acap.manifest import file_name, load
from tests.support.process import ROOT, require

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def node_bin():
    version = subprocess.getoutput("node --version") if shutil.which("node") else "v0"
    if int(version[1:].partition(".")[0]) < 22:
        pytest.skip("the conformance suite needs Node.js 22 or later on PATH")
    subprocess.run(["npm", "ci", "--silent"], cwd=HERE, check=True)
    return HERE / "node_modules/.bin"


@pytest.fixture(scope="session")
def eap():
    """The package, as release.sh builds and verifies it."""
    require("aarch64-linux-gnu-gcc", "apt-get")
    subprocess.run([ROOT / "release.sh"], check=True)
    return ROOT / "releases" / file_name(load())
