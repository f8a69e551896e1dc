"""What is stored of a job: who asked for what, and how far each camera has come."""

import hashlib
import json
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from edgemcp.access import Caller, Grant
from edgemcp.common.json import Json
from edgemcp.guard.call import Plan

State = Literal["running", "done", "failed", "cancelled", "stopped"]
Progress = Literal["waiting", "writing", "applied", "failed"]


class Order(BaseModel):
    """The part of a job that never changes. It holds no arguments."""

    called: str
    """The fleet's tool that started the job."""
    tool: str
    """The tool that runs on each camera."""
    caller_name: str
    caller_address: str | None
    caller_key: Grant | None
    """The rights of the call, which its client may have narrowed."""
    stored_key: Grant | None
    """The key's own rights when the job started."""
    is_person: bool
    required_approval: bool
    """Whether this caller's risky plans needed approval when the job started."""
    is_risky: bool
    is_resumable: bool
    other_rows: list[tuple[str, Json | str]]
    """Rows of the answer that planning settled, each with its list: cameras that are skipped, for example."""

    @property
    def caller(self) -> Caller:
        return Caller(self.caller_name, self.caller_address, key=self.caller_key, is_person=self.is_person)

    def is_visible_to(self, caller: Caller) -> bool:
        """A key sees its own jobs. A caller without a key is the administrator, who sees all."""
        if caller.key is None or not caller.key.id:
            return True
        return self.caller_key is not None and self.caller_key.id == caller.key.id


@dataclass(frozen=True)
class JobCamera:
    name: str
    address: str
    plan_digest: str
    progress: Progress = "waiting"
    result: Json | None = None


@dataclass(frozen=True)
class Job:
    id: str
    created: float
    order: Order
    arguments: Json | None
    """None where they hold a secret, and once the job has ended."""
    cameras: list[JobCamera]
    state: State = "running"
    reason: Json | None = None
    """The error that stopped it between two cameras."""
    is_cancelled: bool = False


def digest_of(plan: Plan) -> str:
    return hashlib.sha256(json.dumps(plan.steps, sort_keys=True).encode()).hexdigest()
