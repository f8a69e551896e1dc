"""The outcome of a set of checks. What could not be checked is unknown, never fine."""

from collections.abc import Awaitable, Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from edgemcp.camera.parts import gather_parts
from edgemcp.errors import Code


class Grade(StrEnum):
    """Worst first."""

    PROBLEM = auto()
    WARNING = auto()
    UNKNOWN = auto()
    OK = auto()


@dataclass(frozen=True)
class Finding:
    check: str
    grade: Grade
    summary: str
    next_step: str | None = None
    code: str | None = None
    """Why it is unknown."""


def unknown(check: str, reason: str, code: str = Code.NOT_SUPPORTED.value) -> Finding:
    return Finding(check, Grade.UNKNOWN, reason, code=code)


def unknowns(check: str, problems: Iterable[dict[str, str]]) -> list[Finding]:
    """From the parts of an `unavailable`."""
    return [unknown(check, f"{part['part']}: {part['reason']}", part["code"]) for part in problems]


async def run_checks(**checks: Awaitable[list[Finding]]) -> list[Finding]:
    """A check that fails is unknown. Raises if all do."""
    answers = await gather_parts(**checks)
    failed = [unknown(part["part"], part["reason"], part["code"]) for part in answers.pop("unavailable", ())]
    return [finding for findings in answers.values() for finding in findings] + failed


@dataclass(frozen=True)
class Report:
    findings: list[Finding]

    @property
    def verdict(self) -> Grade:
        return next(grade for grade in Grade if any(finding.grade is grade for finding in self.findings))

    def as_json(self) -> dict[str, Any]:
        by_grade = {grade: [finding for finding in self.findings if finding.grade is grade] for grade in Grade}
        findings = [
            {"check": each.check, "status": each.grade.value, "summary": each.summary}
            | ({"next_step": each.next_step} if each.next_step else {})
            for graded in by_grade.values()
            for each in graded
        ]
        counts = {grade.value: len(graded) for grade, graded in by_grade.items()}
        missed = [{"part": each.check, "code": each.code, "reason": each.summary} for each in by_grade[Grade.UNKNOWN]]
        result = {"verdict": self.verdict.value, "counts": counts, "findings": findings}
        return result | ({"unavailable": missed} if missed else {})
