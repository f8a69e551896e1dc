"""What is kept for one camera, and the jobs that fill it. A server has one such bundle, and a fleet has many."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from edgemcp.baseline.keeper import DailyKeeper
from edgemcp.baseline.store import Baselines, open_baselines
from edgemcp.common.jobs import supervising
from edgemcp.guard.changes import Changes
from edgemcp.guard.executor import LocalExecutor
from edgemcp.guard.limits import Limits
from edgemcp.guard.safeguards import Safeguards
from edgemcp.guard.write_lock import WriteLock
from edgemcp.journal.running import running
from edgemcp.journal.store import Journal
from edgemcp.media.child import Children
from edgemcp.storage.clock import Clock
from edgemcp.vapix.client import Camera
from edgemcp.watch.engine.running import watching
from edgemcp.watch.store import Watch


@dataclass(frozen=True)
class CameraAccess:
    """A camera, with what limits, orders and logs the calls to it."""

    camera: Camera
    limits: Limits
    lock: WriteLock
    changes: Changes
    children: Children
    clock: Clock
    """This machine's."""


@dataclass(frozen=True)
class CameraStores:
    journal: Journal
    watch: Watch
    baselines: Baselines

    @classmethod
    def open(
        cls, journal: Journal, stack: AsyncExitStack, *, fleet: Watch | None = None, device_name: str | None = None
    ) -> "CameraStores":
        """Opens the other stores in the journal's folder. The stack closes them all."""
        baselines = Baselines(open_baselines(journal.files.data))
        watch = Watch(journal.files.data, journal, baselines, fleet=fleet, device_name=device_name)
        journal.clock.trust.start()
        for part in (journal.clock.trust, journal, watch, baselines.database):
            stack.push_async_callback(part.close)
        return cls(journal, watch, baselines)

    def executor(self, access: CameraAccess, safeguards: Safeguards, *, keeps_journal: bool = True) -> LocalExecutor:
        return LocalExecutor(
            access.camera,
            self.journal.settings,
            access.limits,
            access.lock,
            access.changes,
            self.journal,
            self.watch,
            access.children,
            safeguards.downloads,
            self.baselines,
            keeps_journal=keeps_journal,
        )

    @asynccontextmanager
    async def journaling(self, access: CameraAccess) -> AsyncIterator[None]:
        """Keeps the journal and the daily baselines, and runs the watches, during the block."""
        camera = access.camera.for_call(access.limits.camera)
        daily = DailyKeeper(self.baselines, camera, access.clock, self.journal.files.lock)
        async with running(self.journal, camera), watching(self.watch, camera), supervising([daily.job()]):
            yield
