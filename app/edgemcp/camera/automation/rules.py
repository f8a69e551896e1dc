"""The camera's action rules: over REST where it has that API, and over SOAP elsewhere."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from edgemcp.camera.automation import rules_rest, rules_soap
from edgemcp.camera.automation.rule_model import Rule, Template
from edgemcp.camera.parts import or_else
from edgemcp.common.names import pick
from edgemcp.errors import Code, EdgeError
from edgemcp.vapix.client import Camera

__all__ = ["Rule", "RuleStore", "read_rules"]


async def read_rules(camera: Camera) -> list[Rule]:
    """Each has `scenario_ids`, `schedule_ids`, `ports`, `preset` and `clip`. Its action may hold passwords."""
    return (await RuleStore.open(camera)).rules


@dataclass(frozen=True)
class RuleStore:
    """The API that a camera answers on, and its rules as they were when it was opened."""

    camera: Camera
    is_rest: bool
    rules: list[Rule]

    @classmethod
    async def open(cls, camera: Camera) -> "RuleStore":
        async def over_rest() -> RuleStore:
            return cls(camera, is_rest=True, rules=await rules_rest.read_rules(camera))

        async def over_soap() -> RuleStore:
            return cls(camera, is_rest=False, rules=await rules_soap.read_rules(camera))

        return await or_else(over_rest(), over_soap)

    async def read(self) -> list[Rule]:
        return await (rules_rest.read_rules if self.is_rest else rules_soap.read_rules)(self.camera)

    async def read_templates(self) -> dict[str, Template]:
        return await (rules_rest.read_templates if self.is_rest else rules_soap.read_templates)(self.camera)

    def find(self, wanted: str, *, whole: bool = False) -> list[Rule]:
        """One rule by its id or name, or all the rules that were made together under a name."""
        if not wanted.strip():  # A blank would match a rule that has no name.
            raise EdgeError(Code.INVALID_ARGUMENT, "Name the rule.")
        is_exact = any(wanted.strip().casefold() in (rule.id, rule.name.casefold()) for rule in self.rules)
        if not is_exact and (group := self.made_under(wanted)):
            return group
        number = pick(wanted, {rule.id: rule.name for rule in self.rules}, "rule", whole=whole)
        return [rule for rule in self.rules if rule.id == number]

    def made_under(self, name: str) -> list[Rule]:
        """A camera's rule has one action, so several actions are rules named like "Yard (light)"."""
        pattern = rf"{re.escape(name.strip())}( \((record|light|output|play_clip|preset|mqtt)( \d+)?\))?"
        return [rule for rule in self.rules if re.fullmatch(pattern, rule.name, re.IGNORECASE)]

    def with_digests(self, digests: Collection[str]) -> list[Rule]:
        return [rule for rule in self.rules if rule.digest in digests]
