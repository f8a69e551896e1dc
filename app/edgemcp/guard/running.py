"""Runs one tool's function, so that whatever happens ends in a result or an `EdgeError`."""

import asyncio
import logging
import time
from typing import Any

from edgemcp.camera.device.apps import blame_app
from edgemcp.catalog.tool import Outcome, Result
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.call import Call
from edgemcp.guard.context import CallContext, Context
from edgemcp.vapix.admission import WouldWriteError

log = logging.getLogger(__name__)

CALL_SECONDS = 46
"""With the waits for a slot and for the write lock. Clients give up at about 60."""


async def run_tool(call: Call, context: CallContext, values: dict[str, Any]) -> Result | Outcome:
    try:
        async with asyncio.timeout(call.started + CALL_SECONDS - time.monotonic()):
            return await _explained(call, context, {name: value for name, value in values.items() if name != "confirm"})
    except (EdgeError, WouldWriteError):
        raise
    except TimeoutError:
        code = Code.OUTCOME_UNKNOWN if call.kind == "write" else Code.CAMERA_UNREACHABLE
        raise EdgeError(code, f"{call.name} did not finish within {CALL_SECONDS} s.") from None
    except Exception as error:
        log.exception("%s failed", call.name)
        doubt = " It may have changed something." if call.kind == "write" else ""
        raise EdgeError(Code.INTERNAL, f"{call.name} failed with {type(error).__name__}.{doubt}") from error


async def _explained(call: Call, context: CallContext, values: dict[str, Any]) -> Result | Outcome:
    """A tool that needs an app is told to have failed because that app is missing or stopped, if it is."""
    tool = call.tool
    try:
        if call.restoring and tool.restore:
            return await tool.restore(context, **call.restoring.data)
        return await tool.function(context, **values)
    except EdgeError as error:
        if tool.needs and tool.needs.apps and isinstance(context, Context):
            raise await blame_app(context.camera, tool.needs.apps, error) from None
        raise
