"""Bodies, nesting, SQL and YAML past their limits, while the server's memory is capped."""

import asyncio
import gzip
import io
import json
import time
from collections import Counter

from benchmarks.stress.ledger import Ledger
from benchmarks.stress.rig import JSON, RefusedError, refusal, result_of, tool_call

CAP_MB = 320
"""RLIMIT_DATA, which also counts the 8 MB of each thread's stack that are reserved and hardly used."""
_PATHS = ("mcp", "settings.cgi", "keys.cgi", "backup.cgi", "call.cgi")
_COUNT = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n{}) "
_ENDLESS = _COUNT.format("")
_HUNGRY = _ENDLESS + "SELECT i, hex(i) || ? FROM n ORDER BY 2"


async def _capped(rig):
    rig.memory_cap = CAP_MB << 20
    await rig.set_up()
    return Ledger(rig)


async def _all_refused(rig, ledger, attempts):
    """`attempts` are pairs of work and the codes that may refuse it."""
    slowest = 0
    for number, (work, codes) in enumerate(attempts):
        started = time.monotonic()
        error = await refusal(work)
        assert error.code in codes and error.message, (number, error)
        slowest = max(slowest, time.monotonic() - started)
    await ledger.each_once()
    await ledger.verify()
    return f"{number + 1} refused, the slowest in {slowest:.1f} s; peak {rig.peak_mb:.0f} MB"


async def _post(rig, path, content, **headers):
    answer = await rig.request("POST", path, data=io.BytesIO(content), headers=JSON | headers)
    if answer.get("ok") is False:
        raise RefusedError(answer["result"]["code"], answer["result"]["message"])
    return result_of(answer) if path == "mcp" else answer


async def bodies(rig):
    ledger, packed = await _capped(rig), gzip.compress(b" " * 400_000_000, 1)

    async def chunks():
        for _ in range(400):
            yield b" " * 50_000

    def attempts():
        for path in _PATHS:
            yield _post(rig, path, b" " * (2**20 + 1)), {413}
            yield _post(rig, path, b" " * 50_000_000), {413}
            yield rig.request("POST", path, data=chunks(), headers=JSON), {413}
            yield _post(rig, path, packed, **{"Content-Encoding": "gzip"}), {413}
            yield _post(rig, path, b"not packed", **{"Content-Encoding": "gzip"}), {400}
        yield _post(rig, "mcp", b"{}", Long="x" * 10_000), {400}
        yield _post(rig, "mcp", b"{}", **{f"Header-{number}": "x" for number in range(200)}), {400}

    return await _all_refused(rig, ledger, attempts())


async def nesting(rig):
    ledger = await _capped(rig)
    plan = {"action": "upsert", "monitor": "lens", "name": "deep", "data": {"deep": "HERE"}}
    bodies = {
        "mcp": tool_call("plan_ctl", plan),
        "settings.cgi": {"allowedHosts": "HERE"},
        "keys.cgi": {"name": "deep", "tools": "HERE"},
        "backup.cgi": {"formatVersion": 1, "settings": {"theme": "HERE"}, "keys": []},
        "call.cgi": {"tool": "alert_query", "arguments": {"monitor": "HERE"}},
    }
    values = [start * depth + "1" + end * depth for depth in (150, 400, 900, 100_000) for start, end in _BRACKETS]
    attempts = (
        (_post(rig, path, json.dumps(body).replace('"HERE"', value).encode()), {400, 413, "INVALID_ARGUMENT", -32602})
        for path, body in bodies.items()
        for value in (
            *values,
            *(f"[{'[],' * count}[]]" for count in (24_900, 300_000)),
            f"[{'1,' * 49_900}1]",
            "9" * 100_000,
        )
    )
    return await _all_refused(rig, ledger, attempts)


_BRACKETS = (("[", "]"), ('{"a":', "}"))


async def many_wide_bodies(rig):
    """Each is just within the limit, and twenty times its size once it is parsed."""
    ledger = await _capped(rig)
    content = json.dumps(tool_call("get_time", {"wide": [[]] * 24_900})).encode()

    async def outcome():
        try:
            return (await refusal(_post(rig, "mcp", content))).code
        except OSError:  # Turned away before it had sent all.
            return 503

    codes = Counter(await asyncio.gather(*(outcome() for _ in range(40))))
    assert codes.keys() <= {400, 503, "INVALID_ARGUMENT"}, codes
    await ledger.verify()
    return f"40 at once: {dict(codes)}; peak {rig.peak_mb:.0f} MB"


async def sql(rig):
    ledger = await _capped(rig)
    queries = (
        (_ENDLESS + "SELECT count(*) FROM n",),
        (_HUNGRY, "x" * 5000),
        (_ENDLESS + "SELECT group_concat(i) FROM n",),
        ("WITH RECURSIVE n(s) AS (SELECT 'x' UNION ALL SELECT s || s FROM n) SELECT max(s) FROM n",),
        (f"SELECT {'(' * 3000}1{')' * 3000}",),
        ("SELECT 1" + " + 1" * 1000,),
        ("SELECT 1" + " UNION SELECT 1" * 400,),
        ("SELECT json(?)", "[" * 20_000),
        ("SELECT 1" + " " * 9000,),
        ("WITH n AS (SELECT 1) DELETE FROM alerts",),
    )
    return await _all_refused(rig, ledger, ((rig.rows(*query), {"INVALID_ARGUMENT"}) for query in queries))


async def sql_beside_writers(rig):
    """SQLite has one heap limit for a process, so a query that reaches it takes the stores' memory too."""
    ledger, rounds = await _capped(rig), rig.scaled(100)

    async def exhaust():
        for _ in range(rounds):
            assert "memory" in (await refusal(rig.rows(_HUNGRY, "x" * 300))).message

    async def repeat(change):
        while not exhausting.done():
            await change()

    exhausting = asyncio.gather(exhaust(), exhaust())
    await asyncio.gather(exhausting, *map(repeat, (*ledger.changes, lambda: rig.call("get_time", key=rig.key))))
    await rig.kill()
    await rig.start()
    await ledger.verify()
    return f"{2 * rounds} queries ran out of memory; none of {ledger.acknowledged.total():,} changes beside them failed"


async def yaml(rig):
    ledger = await _capped(rig)
    laughs = "x-0: &a0 [x, x]\n" + "".join(f"x-{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    merges = "x-0: &a0 {a: 1}\n" + "".join(f"x-{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 60))
    texts = (
        laughs,
        merges,
        "#" * 250_001,
        "[" * 200_000,
        "- " * 100_000,
        "x-a: [" + "1," * 100_000 + "]",
        "x-a: &a [*a]",
        "monitors: !!python/object:os.PathLike {}",
    )
    attempts = ((rig.call("monitors_compose", action="up", yaml=text), {"INVALID_ARGUMENT"}) for text in texts)
    return await _all_refused(rig, ledger, attempts)
