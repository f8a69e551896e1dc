"""`edgemcp baseline`: a camera's set-up as a file that people keep in git and edit by hand."""

import asyncio
import sys
from argparse import Namespace
from pathlib import Path

from edgemcp.access import Caller
from edgemcp.baseline.yaml_file import from_yaml
from edgemcp.catalog.tool import Outcome
from edgemcp.cli.assembly import open_core
from edgemcp.cli.config import Config, config_from
from edgemcp.common.json import Json, without_none
from edgemcp.errors import Code, EdgeError
from edgemcp.fleet.inventory.files import read_text

_DONE, _FAILED, _DIFFERS = 0, 1, 3
_MATCHES = "The camera matches the file."


def _call(config: Config, tool: str, **arguments: object) -> Outcome:
    async def call() -> Outcome:
        async with open_core(config) as core:
            return await core.dispatcher.call(Caller("command line"), tool, without_none(**arguments))

    return asyncio.run(call())


def _say(line: str, *, is_problem: bool = False) -> None:
    """Spells out control characters, so that text from the camera cannot steer the terminal."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line)
    print(shown, file=sys.stderr if is_problem else sys.stdout)


def _read(path: Path) -> str:
    """Returns the file's text once it has been checked, so that a mistake is told with the file's name."""
    text = read_text(path)
    try:
        from_yaml(text)
    except EdgeError as error:
        raise EdgeError(error.code, f"{path}: {error.message}", error.hint) from None
    return text


def _report_rest(result: Json) -> int:
    """Prints what was left alone or could not be read, and returns the exit status for it."""
    for each in result.get("left_alone", ()):
        _say(f"Left alone: {each['section']}, {each['item']}. {each['reason']}")
    for each in result.get("unavailable", ()):
        _say(f"Unavailable: {each['part']}. {each['reason']}", is_problem=True)
    return _status_of(result)


def _status_of(result: Json) -> int:
    return _FAILED if "unavailable" in result else _DIFFERS if "left_alone" in result else _DONE


def _export(config: Config, options: Namespace) -> int:
    result = _call(config, "baseline_export", sections=options.sections, portable=options.portable).require_success()
    if _report_rest(result):  # It would replace a whole file with a partial one.
        _say("Nothing was exported. Choose the other sections with --sections.", is_problem=True)
        return _FAILED
    text = "".join(f"{line}\n" for line in result["lines"] if not line.startswith("time:"))
    if options.output is None:
        sys.stdout.buffer.write(text.encode())
    else:
        try:
            options.output.write_text(text, encoding="utf-8", newline="\n")
        except OSError as error:
            raise EdgeError(Code.INVALID_ARGUMENT, f"{options.output} cannot be written: {error.strerror}.") from error
    if "warning" in result:
        _say(result["warning"], is_problem=True)
    return _DONE


def _diff(config: Config, options: Namespace) -> int:
    result = _call(config, "baseline_diff", yaml=_read(options.file), sections=options.sections).require_success()
    if "warning" in result:
        _say(result["warning"], is_problem=True)
    for difference in result["differences"]:
        _say(difference["text"])
    status = _report_rest(result) or (_DIFFERS if result["differences"] else _DONE)
    if status == _DONE:
        _say(_MATCHES)
    return status


def _apply(config: Config, options: Namespace) -> int:
    arguments = {"yaml": _read(options.file), "sections": options.sections, "keep_others": options.keep_others}

    def plan() -> Json:
        return _call(config, "baseline_restore", **arguments, dry_run=True).require_success()

    preview = plan()
    for number, step in enumerate(preview["plan"], 1):
        _say(f"{number}. {step['text']}")
    status = _report_rest(preview)
    if not preview["plan"]:
        _say("Nothing can be put back." if status else _MATCHES)
        return status
    if options.dry_run:
        return status or _DIFFERS
    if not options.yes:
        if not _agrees():
            _say("Nothing was changed.", is_problem=True)
            return _FAILED
        if plan()["plan"] != preview["plan"]:
            raise EdgeError(Code.BUSY, "The camera changed while you read the plan. Nothing was sent.", "Run it again.")
    return _report_restore(_call(config, "baseline_restore", **arguments), preview)


def _agrees() -> bool:
    if not sys.stdin.isatty():
        raise EdgeError(Code.INVALID_ARGUMENT, "Nothing was changed. Without a terminal, apply needs --yes.")
    print("Apply this plan? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _report_restore(outcome: Outcome, preview: Json) -> int:
    result = outcome.uncut or outcome.data
    for heading, member in (("Done", "done"), ("Not done", "not_done")):
        for step in result.get(member, ()):
            _say(f"{heading}: {step}.")
    if result.get("undoable"):
        _say(f"To undo it: edgemcp call undo_change change_id={result['change_id']}")
    outcome.require_success()
    is_told = all(result.get(member) == preview.get(member) for member in ("left_alone", "unavailable"))
    return _status_of(result) if is_told else _report_rest(result)


def run(options: Namespace) -> int:
    return {"export": _export, "diff": _diff, "apply": _apply}[options.action](config_from(options), options)
