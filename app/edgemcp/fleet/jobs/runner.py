"""Starts jobs, resumes those whose process has gone, and finds them for their callers."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager

from edgemcp.access import Caller
from edgemcp.common import jobs as background
from edgemcp.common.json import Json
from edgemcp.errors import Code, EdgeError
from edgemcp.fleet.jobs.job import Job, JobCamera, Order, digest_of
from edgemcp.fleet.jobs.run import JobRun
from edgemcp.fleet.jobs.store import MOST_ENDED, JobStore
from edgemcp.fleet.members import Member
from edgemcp.fleet.pages import Row
from edgemcp.guard.call import Call, Plan
from edgemcp.guard.context import CallContext, Tools
from edgemcp.guard.dispatcher import Dispatcher, InnerCalls
from edgemcp.guard.keys import Keys
from edgemcp.guard.safeguards import Safeguards
from edgemcp.storage.clock import DAY
from edgemcp.storage.lock import FileLock

log = logging.getLogger(__name__)

KEPT_DAYS = 7
_LOOK_SECONDS = 30
_GRACE_SECONDS = 2


class JobRunner:
    """A job runs in the process that holds its file lock. It works only within `running`."""

    _dispatcher: Dispatcher
    _keys: Keys

    def __init__(self, safeguards: Safeguards, members: Mapping[str, Member]) -> None:
        self._safeguards = safeguards
        self._members = members
        self._locks = safeguards.database.path.with_name("job-locks")
        self._store = JobStore(safeguards.database.path.with_name("jobs.db"))
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._closing = asyncio.Event()

    @asynccontextmanager
    async def running(self, dispatcher: Dispatcher, keys: Keys) -> AsyncIterator[None]:
        """Runs and resumes jobs during the block. At its end a write under way gets a moment to finish."""
        self._dispatcher, self._keys = dispatcher, keys
        try:
            async with background.supervising([background.Job("The jobs", self._tend, lambda *_: _LOOK_SECONDS)]):
                yield
        finally:
            self._closing.set()
            if tasks := list(self._tasks.values()):
                _, unfinished = await asyncio.wait(tasks, timeout=_GRACE_SECONDS)
                for task in unfinished:
                    task.cancel()
                await asyncio.wait(tasks)
            await self._store.close()

    async def require_room(self, tool: str, members: Sequence[Member]) -> None:
        """Raises if the job could not start. It comes before the approval, which would otherwise be used up."""
        await self._store.require_room(tool, [member.name for member in members])

    async def start(
        self,
        ctx: CallContext,
        called: str,
        plans: Mapping[Member, Plan],
        arguments: Json | None,
        other_rows: Sequence[Row] = (),
    ) -> str:
        """Starts writing approved plans, and returns the job's id. Without `arguments` it cannot be resumed."""
        caller, key = ctx.caller, ctx.caller.key
        order = Order(
            called=called,
            tool=next(iter(plans.values())).call.tool.name,
            caller_name=caller.name,
            caller_address=caller.address,
            caller_key=key,
            stored_key=await self._keys.current(key.id, caller.address) if key and key.id else None,
            is_person=caller.is_person,
            required_approval=self._safeguards.policy.requires_approval(caller),
            is_risky=any(plan.is_high_risk for plan in plans.values()),
            is_resumable=arguments is not None,
            other_rows=[(row.section, row.content) for row in other_rows],
        )
        cameras = [JobCamera(each.name, str(each.entry.url.origin()), digest_of(plan)) for each, plan in plans.items()]
        job = Job(secrets.token_hex(6), self._safeguards.clock.steady(), order, arguments, cameras)
        lock = FileLock(self._locks / job.id)
        _acquire(lock)  # Before it is stored, so that no other process takes it for an orphan.
        try:
            await self._prune()
            await self._store.add(job)
        except BaseException:
            lock.release()
            lock.path.unlink(missing_ok=True)
            raise
        self._launch(job, lock, ctx.tools, {member.name: plan for member, plan in plans.items()})
        return job.id

    async def find(self, caller: Caller, job_id: str, wait: float = 0) -> Job:
        """The job as it is once it has ended, or after `wait` seconds. One that runs elsewhere is not waited for."""
        job = await self._store.get(job_id)
        if job is None or not job.order.is_visible_to(caller):
            message = f"You have no job {job_id!r}. The last {MOST_ENDED} are kept, for {KEPT_DAYS} days."
            hint = "Do not repeat the write to find out. fleet_job without an id lists your jobs."
            raise EdgeError(Code.NOT_FOUND, message, hint)
        if job.state != "running":
            return job
        await self._resume(job.id)
        if task := self._tasks.get(job.id):
            await asyncio.wait([task], timeout=max(wait, 0))
        return await self._store.get(job_id) or job

    async def visible_to(self, caller: Caller) -> list[Job]:
        return [job for job in await self._store.newest_first() if job.order.is_visible_to(caller)]

    async def cancel(self, caller: Caller, job_id: str) -> None:
        """No further camera is started. One that is being written is finished."""
        job = await self._store.get(job_id)
        if job and job.order.is_visible_to(caller):
            await self._store.cancel(job_id)

    async def _tend(self) -> None:
        await self._prune()
        for job in await self._store.running():
            await self._resume(job.id)

    async def _prune(self) -> None:
        for job_id in await self._store.prune(self._safeguards.clock.earliest() - KEPT_DAYS * DAY):
            (self._locks / job_id).unlink(missing_ok=True)

    async def _resume(self, job_id: str) -> None:
        """Takes the job over if no process runs it."""
        lock = FileLock(self._locks / job_id)
        if job_id in self._tasks or self._closing.is_set() or not _acquire(lock):
            return
        job = None
        try:
            job = await self._store.get(job_id)  # Its last process may have got further before it let go.
        finally:
            if job is None or job.state != "running":
                lock.release()
        if job and job.state == "running":
            outer = Call(job.order.caller, self._dispatcher.find(job.order.called), {})
            self._launch(job, lock, InnerCalls(self._dispatcher, outer), {})

    def _launch(self, job: Job, lock: FileLock, tools: Tools, plans: Mapping[str, Plan]) -> None:
        def let_go(task: asyncio.Task[None]) -> None:
            del self._tasks[job.id]
            lock.release()
            if not task.cancelled() and (error := task.exception()):
                log.warning("The job %s was interrupted: %s", job.id, type(error).__name__)

        run = JobRun(job, self._store, self._safeguards, self._keys, self._members, tools, plans, self._closing)
        self._tasks[job.id] = asyncio.create_task(run.run())
        self._tasks[job.id].add_done_callback(let_go)


def _acquire(lock: FileLock) -> bool:
    try:
        return lock.acquire()
    except OSError as error:
        hint = "The administrator has to check EdgeMCP's storage."
        raise EdgeError(Code.NOT_CONFIGURED, f"A job's lock cannot be taken: {error}.", hint) from error
