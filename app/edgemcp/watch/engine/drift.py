"""The measure `baseline:NAME`: what differs from a named baseline, and which of that is new to a monitor."""

import hashlib
import json
from dataclasses import dataclass

from edgemcp.baseline.diff import Difference, differences, not_compared
from edgemcp.baseline.keeper import read_slowly
from edgemcp.baseline.store import Baseline, Baselines
from edgemcp.common.json import Json, to_text
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera

PREFIX, NEWEST = "baseline:", "*"
SAMPLE_FIELDS = {"baseline": "", "differences": 0, "new_differences": 0, "sections": [""]}
_MOST_IN_WORDS = 5

Reported = dict[str, list[str]]
"""By section, the fingerprints of the differences that a monitor has alerted on and that are still there."""


def is_drift(measure: str | None) -> bool:
    return (measure or "").lower().startswith(PREFIX)


async def baseline_for(baselines: Baselines, measure: str, *, whole: bool = True) -> Baseline:
    if (name := measure[len(PREFIX) :].strip()) != NEWEST:
        return await baselines.named(name, whole=whole)
    if named := [each for each in await baselines.all() if each.name]:
        return max(named, key=lambda each: each.id)  # Unlike its time, the id does not depend on the clock.
    raise EdgeError(Code.NOT_FOUND, "There is no named baseline to compare with.", "Save a baseline first.")


async def whole_measure(baselines: Baselines, measure: str) -> str:
    """Returns the measure with the baseline's whole name. Raises if there is no such baseline."""
    baseline = await baseline_for(baselines, measure, whole=False)
    return PREFIX + (NEWEST if measure[len(PREFIX) :].strip() == NEWEST else str(baseline.name))


@dataclass(frozen=True)
class Drift:
    baseline: str
    found: list[Difference]
    unread: dict[str, str]
    """Why each of these sections of the baseline could not be compared."""

    def new_since(self, reported: Reported) -> list[Difference]:
        known = {each for fingerprints in reported.values() for each in fingerprints}
        return [each for each in self.found if self._fingerprint(each) not in known]

    def reported_after(self, reported: Reported, *, has_alerted: bool) -> Reported:
        """A difference that has gone is forgotten, so that its return is new. Of an unread section nothing has gone."""
        after = {section: each for section, each in reported.items() if section in self.unread}
        for each in self.found:
            fingerprint = self._fingerprint(each)
            if has_alerted or fingerprint in reported.get(each.section, ()):
                after.setdefault(each.section, []).append(fingerprint)
        return after

    def fields(self, new: list[Difference]) -> Json:
        counts = {"differences": len(self.found), "new_differences": len(new)}
        fields = {"baseline": self.baseline, **counts, "sections": list(dict.fromkeys(each.section for each in new))}
        return fields | ({"not_compared": list(self.unread)} if self.unread else {})

    def in_words(self, new: list[Difference]) -> str:
        subject = f"the baseline {to_text(self.baseline)}"
        if new:
            words = [f"Changed since {subject}:", *(each.text for each in new[:_MOST_IN_WORDS])]
            words += [f"And {len(new) - _MOST_IN_WORDS} more."] if len(new) > _MOST_IN_WORDS else []
        else:
            words = [f"Nothing {'new ' if self.found else ''}differs from {subject}."]
        return " ".join([*words, f"Not compared: {', '.join(self.unread)}."] if self.unread else words)

    def why_incomplete(self) -> str:
        return f"Not compared: {', '.join(self.unread)}. {next(iter(self.unread.values()))}"

    def _fingerprint(self, difference: Difference) -> str:
        """An item that was added stays one difference, however its settings change."""
        value = difference.new if difference.setting else difference.kind
        facts = json.dumps([self.baseline, difference.section, difference.item, difference.setting, value])
        return hashlib.blake2s(facts.encode(), digest_size=6).hexdigest()


async def read_drift(camera: Camera, baselines: Baselines, measure: str) -> Drift:
    """Reads only the sections that the baseline holds."""
    baseline = await baseline_for(baselines, measure)
    old = baseline.document
    old = old.only(list(filter(old.has_read, old.names)))
    new = await read_slowly(camera, old.names)
    if old.camera.get("serial") != new.camera.get("serial"):
        raise EdgeError(Code.NOT_CONFIGURED, f"The baseline {to_text(baseline.name)} is of another camera.")
    unread = {gap["part"]: gap["reason"] for gap in not_compared(old, new)}
    return Drift(str(baseline.name), differences(old, new), unread)
