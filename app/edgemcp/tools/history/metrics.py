"""How the camera's measurements have changed."""

import sqlite3
from typing import Annotated, Literal

from edgemcp.journal.coverage import Coverage
from edgemcp.journal.metric_queries import Series, list_metrics
from edgemcp.journal.store import METRICS
from edgemcp.tools import READONLY, Code, Context, EdgeError, Paged, Result, arg, tool
from edgemcp.tools.history import End, Start

TOOLSET = "history"

_DEFAULT_N = 30
_HOURLY_UP_TO_SECONDS = 7 * 86400
_RUNNING_TOTAL = (
    "This is a running total that can be reset: a value is not how many were there, or came, at that time, and it has "
    "no meaningful average. `increase`, in the modes intervals and aggregate, is how many were counted; with gaps or "
    "resets it is a lower bound."
)
_OBJECTS = "Objects are all that the scenario counts, people and vehicles together."
_GAPS = "This metric has no samples in the gaps: it could not be read, the sampler was off, or they were pruned."


@tool(READONLY, evidence=None, paged=Paged("values"))
async def metrics_history(
    ctx: Context,
    metric: Annotated[
        str | None, arg("Its name, or a unique part. Omit to list them with their latest values.")
    ] = None,
    start: Start = "-24h",
    end: End = "now",
    mode: Annotated[
        Literal["intervals", "last", "points", "aggregate"],
        arg(
            "intervals: average, min, max and standard deviation of each hour or day. last: the period's last n "
            "samples. points: n samples spread over it, which can miss peaks. aggregate: one summary of it."
        ),
    ] = "intervals",
    n: Annotated[int | None, arg(f"For last and points; {_DEFAULT_N} if omitted.", ge=1, le=400)] = None,
    interval: Annotated[
        Literal["hour", "day"] | None, arg("For intervals, in local time. If omitted, hours up to a week, else days.")
    ] = None,
) -> Result:
    """The history and trend of temperature, free storage, occupancy, queues and people or vehicle counts, sampled
    once a minute; up to a month in one call. Null means no sample, not 0. A count.* metric is a running total that
    can be reset, so it is summed up as its `increase`, never as an average.
    """
    if n is not None and mode not in ("last", "points"):
        raise EdgeError(Code.INVALID_ARGUMENT, "n goes only with the mode last or points.")
    if interval and mode != "intervals":
        raise EdgeError(Code.INVALID_ARGUMENT, "interval goes only with the mode intervals.")
    period = await ctx.journal.period(ctx.camera, start, end)
    unit = interval or ("hour" if period.seconds <= _HOURLY_UP_TO_SECONDS + 3600 else "day")

    def answer(db: sqlite3.Connection, sampler: Coverage) -> Result:
        if metric is None:
            found = list_metrics(db, ctx.journal.clock.now(), period.start.tzinfo)
            note = {} if found else {"note": "Nothing has been sampled yet, or the camera has nothing to sample."}
            return {"coverage": sampler.as_json(), "metrics": found} | note
        series = Series(db, metric, sampler)
        if mode == "aggregate":
            return _about(series) | series.aggregate()
        if mode == "intervals":
            return _about(series) | {"interval": unit, "values": series.intervals(unit)}
        return _about(series) | {"values": (series.last if mode == "last" else series.points)(n or _DEFAULT_N)}

    return await ctx.journal.read_period(ctx.camera, METRICS, period, answer) | ctx.journal.offline_note()


def _about(series: Series) -> Result:
    coverage = series.coverage.as_json()
    if series.coverage.gaps:
        coverage["note"] = _GAPS + " This period holds the demo's made-up history." * series.coverage.is_simulated
    notes = [_RUNNING_TOTAL] * series.is_running_total + [_OBJECTS] * (series.unit == "objects")
    return {"metric": series.name, "unit": series.unit, "coverage": coverage} | (
        {"note": " ".join(notes)} if notes else {}
    )
