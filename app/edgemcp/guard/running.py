"""Runs one tool's function, so that whatever happens ends in a result or an `EdgeError`."""

import asyncio
import logging
from typing import Any

from edgemcp.camera.device.apps import blame_app
from edgemcp.catalog.tool import Outcome, Result, Tool
from edgemcp.errors import Code, EdgeError
from edgemcp.guard.context import Context
from edgemcp.vapix.exchange import WouldWriteError

log = logging.getLogger(__name__)

CALL_SECONDS = 46
"""With the waits for a slot, a call ends within about 50 s. Clients give up at about 60."""


async def run_tool(tool: Tool, context: Context, values: dict[str, Any]) -> Result | Outcome:
    try:
        async with asyncio.timeout(CALL_SECONDS):
            return await _explained(tool, context, {name: value for name, value in values.items() if name != "confirm"})
    except EdgeError:
        raise
    except TimeoutError:
        code = Code.CAMERA_UNREACHABLE if tool.is_read_only else Code.OUTCOME_UNKNOWN
        raise EdgeError(code, f"{tool.name} did not finish within {CALL_SECONDS} s.") from None
    except Exception as error:
        log.exception("%s failed", tool.name)
        doubt = "" if tool.is_read_only else " It may have changed something."
        raise EdgeError(Code.INTERNAL, f"{tool.name} failed with {type(error).__name__}.{doubt}") from error


async def _explained(tool: Tool, context: Context, values: dict[str, Any]) -> Result | Outcome:
    try:
        result = await tool.function(context, **values)
    except WouldWriteError as preview:
        note = "Nothing was changed. Every check before the write passed; the camera itself may still refuse it."
        return {"dry_run": True, **preview.facts, "note": note}
    except EdgeError as error:
        if tool.needs and tool.needs.apps:
            raise await blame_app(context.camera, tool.needs.apps, error) from None
        raise
    if context.camera.is_dry_run and isinstance(result, dict):
        return {"dry_run": True, "before": result.get("before"), "note": "It is so already; nothing would be sent."}
    return result
