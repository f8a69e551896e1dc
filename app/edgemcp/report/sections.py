"""One camera's chapter of the handover report."""

from base64 import b64encode
from collections.abc import Callable
from xml.etree.ElementTree import Element

from edgemcp.camera.analytics.zones import describe
from edgemcp.catalog.tool import Outcome
from edgemcp.common.json import Json
from edgemcp.errors import EdgeError
from edgemcp.report.markup import Content, element, shown, table
from edgemcp.report.reading import CameraFacts

_IDENTITY = {"Model": "ProdFullName", "Serial number": "SerialNumber", "AXIS OS": "Version"}
_STYLES = {"pass": "good", "fail": "bad"}
_GAPS_SHOWN = 20


def chapter(camera: CameraFacts, anchor: str) -> Element:
    parts = [element("h2", camera.name), *_part(camera.identity, _identity)]
    if camera.identity is not camera.settings:  # Otherwise one error stands for every part.
        parts += [element("h3", "Picture"), *_part(camera.views, lambda _: [])]
        for title, snapshot in camera.snapshots.items():
            parts += [element("h4", title), *_snapshot(snapshot)]
        parts += [element("h3", "Zones"), *_part(camera.zones, _zones)]
        parts += [element("h3", "Acceptance test"), *_part(camera.acceptance, _acceptance)]
        parts += [element("h3", "Recording"), *_part(camera.recording, _recording)]
        parts += [element("h3", "Settings"), *_part(camera.settings, _settings)]
    return element("section", *parts, id=anchor)


def status(word: str) -> Element:
    return element("strong", word, css=_STYLES.get(word, "doubt"))


def _part(outcome: Outcome, present: Callable[[Json], list[Content]]) -> list[Content]:
    """Returns a result, followed by whatever of it is missing."""
    data = outcome.data
    if outcome.is_error:
        return [_missing(f"Could not be read: {data['message']} ({data['code']})")]
    try:
        content = present(data)
    except EdgeError as error:
        content = [_missing(f"Could not be read: {error.message} ({error.code})")]
    for each in data.get("unavailable", ()):
        content.append(_missing(f"Could not be read: {each['part']}. {each['reason']} ({each['code']})"))
    return [*content, _missing("This part could not be read to its end.") if data.get("truncated") else None]


def _missing(text: str) -> Element:
    return element("p", text, css="missing")


def _identity(data: Json) -> list[Content]:
    return [shown({title: data.get(name) for title, name in _IDENTITY.items()})]


def _snapshot(outcome: Outcome) -> list[Content]:
    def present(data: Json) -> list[Content]:
        outlines = data.get("outlines", {})
        facts = {"Taken": data.get("image", {}).get("time")}
        facts |= {f"{name.title()} drawn": outlines[name] for name in ("zones", "masks") if name in outlines}
        sources = [f"data:image/jpeg;base64,{b64encode(each.jpeg.content).decode()}" for each in outcome.images]
        images = [element("img", src=source, alt="The view, with its zones and masks") for source in sources]
        caption = element("figcaption", shown(facts), element("p", outlines.get("note"), css="quiet"))
        return [element("figure", *(images or [_missing("The camera gave no picture.")]), caption)]

    return _part(outcome, present)


def _zones(data: Json) -> list[Content]:
    columns = ("name", "type", "classes")
    rows = []
    for zone in map(describe, data["scenarios"]):
        rest = {name: value for name, value in zone.items() if name not in (*columns, "id", "points", "exclusions")}
        rest |= {"excluded areas": len(zone["exclusions"])} if "exclusions" in zone else {}
        rows.append([*(shown(zone.get(name)) for name in columns), shown(rest)])
    if not rows:
        return [element("p", "Object Analytics has no scenario.")]
    return [table(("Object Analytics scenario", "Type", "Looks for", "Conditions"), rows)]


def _acceptance(data: Json) -> list[Content]:
    def details(check: Json) -> Element:
        lines = [*check["evidence"], *(f"Advice: {each}" for each in check.get("advice", ()))]
        lines += [f"Next step: {check['next_step']}"] if "next_step" in check else []
        return element("ul", *(element("li", line) for line in lines))

    rows = [(each["check"], status(each["status"]), details(each)) for each in data["checks"]]
    return [
        element("p", "Verdict: ", status(data["verdict"])),
        table(("Check", "Result", "Evidence"), rows),
        element("p", f"Not checked: {'; '.join(data['not_checked'])}.", css="quiet"),
    ]


def _recording(data: Json) -> list[Content]:
    facts = {"Period": f"{data['start']} to {data['end']}"}
    if not data["records_locally"]:
        return [shown(facts), element("p", data["note"])]
    facts |= {"Covered by video": f"{data['coverage_percent']} %", "Mode": data["mode"], "Gaps": data["gap_count"]}
    facts |= {f"View area {view}": f"{percent} %" for view, percent in data.get("percent_by_camera", {}).items()}
    gaps = sorted(data["gaps"], key=lambda gap: -gap["seconds"])[:_GAPS_SHOWN]
    rows = [(gap["start"], gap["end"], f"{gap['seconds']:,.0f}") for gap in gaps]
    notes = [data["gap_meaning"] if gaps else None, data.get("note"), "Video in a VMS or recorder is not seen."]
    notes += [f"Only the {len(gaps)} longest gaps are listed."] if len(gaps) < data["gap_count"] else []
    return [
        shown(facts),
        table(("Gap from", "To", "Seconds"), rows) if rows else None,
        element("p", " ".join(filter(None, notes)), css="quiet"),
    ]


def _settings(data: Json) -> list[Content]:
    warning = _missing(data["warning"]) if "warning" in data else None
    return [element("pre", "\n".join(data["lines"])), warning]
