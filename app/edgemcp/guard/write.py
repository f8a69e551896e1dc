"""One admitted write: it gives a dry run its plan, and logs what is sent before it goes out."""

from contextlib import suppress
from typing import Any

from edgemcp.camera.writing.plan import Step, described_write, in_words
from edgemcp.catalog.attachments import without_pictures
from edgemcp.catalog.undo import Inverse, Restore
from edgemcp.catalog.validation import as_json
from edgemcp.common.json import Json, without_none
from edgemcp.common.redaction import redact
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.call import Call
from edgemcp.guard.changes import Changes
from edgemcp.guard.mask_gate import MaskGate
from edgemcp.guard.masking import Masked
from edgemcp.vapix.admission import Admission
from edgemcp.vapix.exchange import Request

_UNFINISHED = {"verified": None, "outcome": Code.OUTCOME_UNKNOWN}
_NOT_KEPT = "The change log keeps no pictures."
_NOT_SETTINGS = ("confirm", "dry_run")


class Write(Admission):
    def __init__(self, call: Call, changes: Changes, secrets: list[str], masks: MaskGate) -> None:
        super().__init__(is_dry_run=call.is_dry_run, is_stop=call.is_stop)
        self.restore_data: Json | None = None
        """What the tool's `restore` function needs to set back all that has been done so far."""
        self.was_sent = False
        self._call = call
        self._changes = changes
        self._secrets = secrets
        self._masks = masks
        self._first: Json = {}
        self._steps_sent: list[str] = []

    @property
    def subject(self) -> str | None:
        return ", ".join(filter(None, (self._call.tool.subject, *self.subjects))) or None

    @property
    def started(self) -> float:
        """When the call came in, by `time.monotonic`. Its time limit counts from then."""
        return self._call.started

    async def check(self, request: Request) -> None:
        await self._masks.check(request, has_sent=self.was_sent)

    async def admit(self, request: str) -> None:
        facts, is_first = described_write(), not self.was_sent
        step = facts.pop("step", None)
        if is_first:
            self._first = {"would_send": request} | facts
        await super().admit(request)
        if not self._call.may_send:
            raise EdgeError(Code.BUSY, "The camera's state changed after the call was planned. Nothing was sent.")
        self.was_sent = True
        self._call.count_as_write()
        if is_new_step := step is not None and step not in self._steps_sent:
            self._steps_sent.append(step)
        # Stored first, so that not even a kill loses it. A stop does not wait for the disk.
        if (is_first or is_new_step) and not self._call.is_stop:
            await self.log(_UNFINISHED, is_unfinished=True)

    def preview(self, values: dict[str, Any]) -> Json:
        """The facts and the plan of a dry run that has come to its first write."""
        facts = dict(self._first)
        steps: list[Step] = facts.pop("steps", None) or [self._single_step(facts, values)]
        tool, plan = self._call.tool, []
        for step in steps:
            named = step.as_json() | {"subject": step.subject or self.subject or "the camera"}
            shown = redact(named | {"values": [_redacted(each) for each in step.values()]}, self._secrets)
            is_high_risk = tool.is_high_risk or (tool.may_remove and (step.removes or step.high_risk))
            plan.append({"text": in_words(shown), **shown, "high_risk": is_high_risk})
        if concern := self._masks.concern:
            text = redact(f"{plan[0]['text']} {concern}", self._secrets)
            plan[0] |= {"text": text, "high_risk": True, "concerns_masks": True}
        return self._masks.facts | facts | {"plan": plan}

    def explicit_inverse(self) -> Restore | None:
        """None if it holds a secret, which is never stored."""
        data = self.restore_data
        return Restore(data) if data is not None and redact(data, self._secrets) == data else None

    async def log(self, result: Json, inverse: Inverse | None = None, *, is_unfinished: bool = False) -> bool:
        """Stores or updates the change, and says whether its inverse was stored. The write stands in any case."""
        call, kept = self._call, ("before", "after", "verified", "outcome")
        if call.tool.changes_store:  # Its result can hold plates and a model's words. Its plan has them masked.
            planned = without_none(after=self._first.get("would_be")) if "outcome" not in result else {}
            result = {name: result[name] for name in ("verified", "outcome") if name in result} | planned
        facts = {"tool": call.name} if call.restoring else {}
        facts |= without_none(subject=self.subject, steps_sent=self._steps_sent or None)
        facts |= {name: source[name] for source in (self._first, result) for name in kept if name in source}
        if call.is_logged:
            with suppress(EdgeError):  # status.cgi tells of a store that fails.
                shown = {"arguments": call.shown_arguments} | redact(without_pictures(facts, _NOT_KEPT), self._secrets)
                return await self._changes.record(
                    call, shown, inverse or self.explicit_inverse(), is_unfinished=is_unfinished
                )
        return False

    def _single_step(self, facts: Json, values: dict[str, Any]) -> Step:
        call = self._call
        does = f"Set back what {call.tool.name} did." if call.restoring else call.tool.summary
        subject = self.subject or "the camera"
        if "removes" in facts:
            return Step(does, subject, facts["removes"], removes=True)
        if "would_be" in facts:
            return Step(does, subject, facts.get("before"), facts["would_be"], replaces_lists=True)
        arguments = Masked(call.tool, as_json(values)).arguments
        # An argument that only names the subject is no setting.
        names = [name for name, value in arguments.items() if f'"{value}"' in subject]
        settings = {name: value for name, value in arguments.items() if name not in (*_NOT_SETTINGS, *names)}
        return Step(does, subject, facts.get("before"), settings)


def _redacted(value: Json) -> Json:
    """A secret is known by its name, which a step's value has beside it."""
    return {key: redact(member, name="" if key == "name" else value["name"]) for key, member in value.items()}
