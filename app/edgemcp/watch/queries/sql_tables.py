"""The tables that a caller's SQL can name: views of the documented columns, in front of the two files."""

import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from edgemcp.journal.kinds import PLATE_ITEMS

Span = tuple[str, int, int]
Tables = Mapping[str, Sequence[str]]

JOURNAL_TABLES: Tables = {
    "streams": ("id", "kind", "scenario", "topic", "view", "kinds"),
    "events": ("stream", "start", "end", "end_unknown", "data"),
    "baselines": ("stream", "start", "end", "end_unknown", "data"),
    "tracks": ("start", "end", "camera", "class", "score", "colours", "data"),
    "metrics": ("id", "name", "unit"),
    "samples": ("metric", "start", "value"),
    "listening": ("feed", "start", "end", "simulated"),
    "shed": ("feed", "start", "end", "count", "stream"),
}
WATCH_TABLES: Tables = {
    "monitors": ("name", "use_case", "started"),
    "observations": (
        "id", "monitor", "use_case", "camera", "time", "status", "outcome", "reason", "count", "trigger", "fields",
        "description", "by_model",
    ),
    "alerts": (
        "id", "observation", "monitor", "use_case", "camera", "time", "severity", "event", "description", "by_model",
        "test", "acknowledged", "acknowledged_by", "note",
    ),
    "watched": ("monitor", "start", "end"),
    "pruned": ("name", "before"),
}  # fmt: skip
TABLES: Tables = {**JOURNAL_TABLES, **WATCH_TABLES}

_PLAIN = {("tracks", "colours"): "nullif(substr(colours, 2, length(colours) - 2), '')"}
_DATA_WITHOUT_PLATE = f"json_remove(data, {', '.join(repr(f'$.{item}') for item in PLATE_ITEMS)})"
_WITHOUT_PLATES = {
    ("events", "data"): _DATA_WITHOUT_PLATE,
    ("baselines", "data"): _DATA_WITHOUT_PLATE,
    ("observations", "trigger"): "json_remove(trigger, '$.plate')",
}
# Both are stored only every few minutes, and the time since must not read as a gap.
_WITH_UNSTORED = {
    "listening": """
        SELECT feed, start, end, simulated FROM {file}.listening UNION ALL SELECT * FROM (
            SELECT name, coalesce((SELECT max(end) FROM {file}.listening
                WHERE feed = live.name AND end >= live.start AND start <= live.end), start) AS since, end, 0
            FROM {file}_live AS live) WHERE since < end""",
    "watched": """
        SELECT monitor, start, max(end) FROM (
            SELECT monitor, start, end FROM {file}.watched UNION ALL SELECT * FROM {file}_live WHERE start < end)
        GROUP BY monitor, start""",
}


@dataclass(frozen=True)
class Source:
    uri: str
    tables: Tables
    unstored: Sequence[Span]


def attach(db: sqlite3.Connection, source: Source, *, shows_plates: bool) -> None:
    """A view hides each table of the file, whose own name is one that no query can know.

    The authorizer alone would not do: it cannot hide a part of a column, and is not asked about those in USING.
    """
    file = f"file_{secrets.token_hex(16)}"
    db.execute(f"ATTACH ? AS {file}", (source.uri,))
    db.execute(f"CREATE TABLE {file}_live (name TEXT, start INTEGER, end INTEGER)")
    db.executemany(f"INSERT INTO {file}_live VALUES (?, ?, ?)", source.unstored)
    shown = _PLAIN if shows_plates else _PLAIN | _WITHOUT_PLATES
    stored = db.execute(f"SELECT name FROM {file}.sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
    for (table,) in stored.fetchall():
        if columns := source.tables.get(table):
            plain = f"SELECT {', '.join(shown.get((table, name), name) for name in columns)} FROM {file}.{table}"
            select = _WITH_UNSTORED[table].format(file=file) if table in _WITH_UNSTORED else plain
            db.execute(f"CREATE TEMP VIEW {table} ({', '.join(columns)}) AS {select}")
        else:
            db.execute(f"CREATE TEMP VIEW {table} AS SELECT * FROM main.{table}")  # There is no such table.
