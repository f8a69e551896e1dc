"""`edgemcp tools`: the catalog, for people and for scripts."""

import json
from argparse import Namespace

from rich.console import Console
from rich.table import Table

import edgemcp.tools
from edgemcp.catalog.collect import collect
from edgemcp.catalog.reference import argument_rows, example_command
from edgemcp.catalog.tool import Tool
from edgemcp.errors import Code, EdgeError


def _print_table(console: Console, headings: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    if not console.is_terminal:
        print(*("\t".join(row) for row in rows), sep="\n")
        return
    table = Table(*headings, box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    for row in rows:
        table.add_row(*row)
    console.print(table)


def _describe(console: Console, tool: Tool) -> None:
    console.print(f"{tool.name} ({tool.level}{', destructive' * tool.destructive})\n\n{tool.description}\n")
    if rows := argument_rows(tool.schema):
        _print_table(console, ("Argument", "Type", "Meaning"), list(rows))
    print(f"\nExample: {example_command(tool)}")


def run(options: Namespace) -> int:
    catalog = collect(edgemcp.tools)
    named = [tool for tool in catalog.values() if options.name in (None, tool.name, tool.toolset)]
    if not named:
        toolsets = ", ".join(dict.fromkeys(tool.toolset for tool in catalog.values()))
        raise EdgeError(
            Code.INVALID_ARGUMENT, f"There is no tool or toolset {options.name!r}.", f"Toolsets: {toolsets}."
        )
    tools = [tool for tool in named if options.level.allows(tool.level)]
    console = Console(markup=False, highlight=False)
    if options.json:
        print(json.dumps([tool.listing for tool in tools], indent=2))
    elif options.name in catalog:
        _describe(console, catalog[options.name])
    else:
        rows: list[tuple[str, ...]] = [(t.name, t.level, t.toolset, t.description.partition(". ")[0]) for t in tools]
        _print_table(console, ("Tool", "Level", "Toolset", "What it does"), rows)
    return 0
