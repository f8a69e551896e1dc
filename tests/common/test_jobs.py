import asyncio

from edgemcp.common.jobs import Job, supervising
from edgemcp.errors import Code, EdgeError


async def test_a_job_runs_again_however_it_ended_and_has_stopped_when_the_block_ends(caplog):
    endings = [None, EdgeError(Code.BUSY, "Locked."), KeyError("private")]
    seen, is_waiting = [], asyncio.Event()

    async def run():
        if not endings:
            is_waiting.set()
            try:
                await asyncio.Event().wait()
            finally:
                await asyncio.sleep(0)
                seen.append("stopped")
        if error := endings.pop(0):
            raise error

    def pause_after(failure, _seconds_run):
        seen.append(failure and (failure.code, failure.message))
        return 0

    async with asyncio.timeout(60), supervising([Job("The job", run, pause_after)]):
        await is_waiting.wait()
    assert seen == [None, (Code.BUSY, "Locked."), (Code.INTERNAL, "It failed with KeyError."), "stopped"]
    assert caplog.messages == ["The job failed"]
