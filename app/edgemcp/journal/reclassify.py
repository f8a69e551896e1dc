"""Gives stored streams the meaning that was unknown when they were stored."""

import sqlite3

from edgemcp.journal.kinds import Kind
from edgemcp.journal.labels import Labels
from edgemcp.journal.topics import meaning_of_path, original_path, view_of


def reclassify(db: sqlite3.Connection, labels: Labels) -> None:
    """Fills in the kinds and view of each stream that lacks them, as far as its topic and `labels` tell."""
    for stream in db.execute("SELECT * FROM streams WHERE kinds = ''").fetchall():
        kinds, view = _kinds(db, stream, labels), view_of(stream["topic"])
        if kinds or view != stream["view"]:
            values = (kinds[0] if kinds else stream["kind"], " ".join(kinds), view, stream["id"])
            db.execute("UPDATE streams SET kind = ?, kinds = ?, view = ? WHERE id = ?", values)


def _kinds(db: sqlite3.Connection, stream: sqlite3.Row, labels: Labels) -> tuple[Kind, ...]:
    """Empty while they are still unknown."""
    topic = stream["topic"]
    path = topic.partition("[")[0]
    if stream["kind"] == "object":
        # A scenario of another name may be another one, which was given the same number.
        is_same = stream["scenario"] in (labels.scenario_name(path), labels.titles.get(path))
        also = labels.kinds_besides_object(path) if is_same else None
        return () if also is None else ("object", *also)
    if stream["kind"] != "other":
        return (stream["kind"],)
    original = original_path(topic)
    is_copy = original != topic and db.execute("SELECT 1 FROM streams WHERE topic = ?", (original,)).fetchone()
    meaning = None if is_copy else meaning_of_path(path)
    return (meaning.kind if meaning else "other",)
