"""Adds to a report of checks what was not checked, and which of its advice EdgeMCP can carry out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from edgemcp.camera.health.findings import Report
from edgemcp.tools import Result


@dataclass(frozen=True)
class Help:
    """What EdgeMCP offers for the findings of one check."""

    how: str
    can_fix: bool


NTP_HELP = Help(
    "ntp_get_info shows the servers, and ntp_set_client_configuration sets them. "
    "set_time sets the time zone, and the clock where there is no server.",
    can_fix=True,
)
_NO_HELP = Help("", can_fix=False)
_BY_A_PERSON = "EdgeMCP cannot carry this out; a person must."


def explain(report: Report, helps: Mapping[str, Help], not_checked: Sequence[str]) -> Result:
    """The report as a result. `helps` is by check; the advice of any other check is for a person."""
    result = report.as_json()
    for finding in result["findings"]:
        if "next_step" in finding:
            offer = helps.get(finding["check"], _NO_HELP)
            sentences = (finding["next_step"], offer.how, "" if offer.can_fix else _BY_A_PERSON)
            finding.update(next_step=" ".join(filter(None, sentences)), edgemcp_can_fix=offer.can_fix)
    return result | {"not_checked": list(not_checked)}
