import re
from datetime import UTC, datetime
from pathlib import Path

from tests.support.agent import Agent

SAMPLES = Path(__file__).parent / "samples"
_NOT_STORED = ("has_video", "recordings", "video")


async def answer(server, simulator, question):
    """The members of a CGI's or a tool's answer that come from what is stored."""
    if "cgi" in question:
        whole = await server.get(question["cgi"])
    else:
        whole = await Agent(server.core, simulator).call(question["tool"], **question["arguments"])
    if "coverage" in whole:
        whole["coverage"].pop("note", None)  # Its wording may change.
    return _stored({member: whole[member] for member in question["members"]})


def _stored(value):
    """Times are in UTC, since some are told in the machine's zone."""
    if isinstance(value, dict):
        return {name: _stored(member) for name, member in value.items() if name not in _NOT_STORED}
    if isinstance(value, list):
        return list(map(_stored, value))
    if isinstance(value, str) and re.fullmatch(r"[\d-]{10}T[\d:.]+[-+][\d:]+", value):
        return datetime.fromisoformat(value).astimezone(UTC).isoformat()
    return value
