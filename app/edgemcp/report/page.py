"""The handover report as one HTML file, with no script and nothing to load."""

from collections.abc import Sequence
from datetime import datetime
from xml.etree.ElementTree import tostring

from edgemcp import __version__
from edgemcp.common.times import format_time
from edgemcp.report.markup import Content, element, table
from edgemcp.report.reading import CameraFacts
from edgemcp.report.sections import chapter, status

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
@page { margin: 16mm }
body { font: 10.5pt/1.4 system-ui, sans-serif; color: #1a1a1a; max-width: 60em; margin: 2em auto; padding: 0 1em }
h2 { border-bottom: 2px solid; margin-top: 2em }
h2, h3, h4 { break-after: avoid; margin-bottom: .4em }
table { border-collapse: collapse; width: 100%; margin: .5em 0 }
th, td { border-bottom: 1px solid #ccc; padding: .3em .6em .3em 0; text-align: left; vertical-align: top }
tr, figure { break-inside: avoid }
figure { margin: 0 }
img { max-width: 100%; max-height: 100mm }
dl { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: 0 1em; margin: 0 }
dt, .quiet { color: #555 }
dd { margin: 0 }
h2, h4, a, dt, dd, li, p, pre { overflow-wrap: anywhere }
pre { white-space: pre-wrap; font-size: 8pt; columns: 2; column-rule: 1px solid #ccc }
ul { margin: 0; padding-left: 1.1em }
.good { color: #14632e }
.bad { color: #b01818 }
.doubt { color: #855500 }
.missing { border-left: 4px solid #b01818; padding-left: .6em }
@media print { body { margin: 0; padding: 0 } section + section { break-before: page } }
"""


def render(title: str, cameras: Sequence[CameraFacts], made_at: datetime) -> bytes:
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", None, css=None, **{"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", f"Handover report: {title}"),
        element("style", _STYLE),
    )
    anchors = {f"camera-{number}": camera for number, camera in enumerate(cameras, 1)}
    body = element(
        "body",
        element("h1", f"Handover report: {title}"),
        element("p", f"Made at {format_time(made_at)} by EdgeMCP {__version__}.", css="quiet"),
        table(
            ("Camera", "Model", "Acceptance test", "Covered by video", "Not read, or only in part"),
            (_summary(camera, anchor) for anchor, camera in anchors.items()),
        ),
        *(chapter(camera, anchor) for anchor, camera in anchors.items()),
    )
    page = tostring(element("html", head, body, lang="en"), encoding="unicode", method="html")
    return f"<!doctype html>\n{page}\n".encode(errors="backslashreplace")


def _summary(camera: CameraFacts, anchor: str) -> list[Content]:
    percent = camera.recording.data.get("coverage_percent")
    return [
        element("a", camera.name, href=f"#{anchor}"),
        str(camera.identity.data.get("ProdNbr", "unknown")),
        status(camera.acceptance.data.get("verdict", "not run")),
        "unknown" if percent is None else f"{percent} % ({camera.recording.data['mode']})",
        ", ".join(camera.unread) or "All was read.",
    ]
