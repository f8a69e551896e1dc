"""YAML as people type it, with the line of every part. Each scalar is text, so 22:00 and NO stay what they are."""

from dataclasses import dataclass, field
from typing import Any

import yaml

from edgemcp.errors import Code, EdgeError

Path = tuple[str | int, ...]

MOST_CHARACTERS = 250_000
MOST_NODES = 50_000
"""With every alias written out."""
MOST_NESTING = 20
_NULLS = ("", "~", "null", "Null", "NULL")
_ADVICE = {
    "'\\t'": " Indent with spaces, not tabs.",
    "'`'": " Leave out the ``` lines of a pasted block.",
    "mapping values": " Put text that holds ': ' in quotes, and check the indent.",
}


class Plain(str):
    """Text that was written without quotes, and may mean a number or a truth."""

    __slots__ = ()


@dataclass
class Document:
    content: Any = None
    lines: dict[Path, int] = field(default_factory=dict)

    def error(self, path: Path, message: str, code: Code = Code.INVALID_ARGUMENT, hint: str | None = None) -> EdgeError:
        while path and path not in self.lines:
            path = path[:-1]
        return _at(self.lines.get(path, 1), message, code, hint)

    def build(self, node: yaml.Node, path: Path) -> Any:
        self.lines.setdefault(path, node.start_mark.line + 1)
        if len(path) > MOST_NESTING:
            raise self.error(path, f"It is nested more than {MOST_NESTING} deep.")
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else None if node.value in _NULLS else Plain(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, (*path, at)) for at, item in enumerate(node.value)]
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _at(key.start_mark.line + 1, "A key must be plain text.")
            if key.value in own:
                raise _at(key.start_mark.line + 1, f"{key.value[:80]} is given twice.")
            if key.value == "<<" and not key.style:
                others = value.value if isinstance(value, yaml.SequenceNode) else [value]
                if not all(isinstance(other, yaml.MappingNode) for other in others):
                    raise _at(key.start_mark.line + 1, "<< takes a mapping or a list of them.")
                for other in others:
                    merged = self.build(other, (*path, "<<")) | merged
                continue
            self.lines[*path, key.value] = key.start_mark.line + 1
            own[key.value] = self.build(value, (*path, key.value))
        return merged | own


def _at(line: int, message: str, code: Code = Code.INVALID_ARGUMENT, hint: str | None = None) -> EdgeError:
    return EdgeError(code, f"Line {line}: {message}", hint or "Correct the file and try again.", line=line)


def read_yaml(text: str, most_characters: int = MOST_CHARACTERS, most_nodes: int = MOST_NODES) -> Document:
    if len(text) > most_characters:
        raise EdgeError(Code.INVALID_ARGUMENT, f"The YAML is longer than {most_characters} characters.")
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # As pasted from a web page.
    try:
        _weigh(text, most_characters, most_nodes)
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        problem, mark = error.problem or "", error.problem_mark or error.context_mark
        since = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
        advice = next((text for sign, text in _ADVICE.items() if sign in problem), "")
        raise _at(mark.line + 1 if mark else 1, f"{problem}{since}.{advice}") from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise _at(line, "It holds a control character. Save the file as UTF-8.") from None
    except (ValueError, OverflowError):  # An escape such as "\U99999999".
        raise EdgeError(Code.INVALID_ARGUMENT, "The YAML holds an escape that is no character.") from None
    document = Document()
    document.content = document.build(root, ()) if root else None
    return document


def _weigh(text: str, most_characters: int, most_nodes: int) -> None:
    """Counts what the aliases would come to, without writing any out."""
    weights: dict[str, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    nodes = characters = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in weights:
                raise _at(line, f"*{event.anchor} names no finished anchor. Put text that starts with * in quotes.")
            nodes, characters = nodes + weights[event.anchor][0], characters + weights[event.anchor][1]
        elif isinstance(event, yaml.ScalarEvent):
            nodes, characters = nodes + 1, characters + len(event.value)
            weights[event.anchor or ""] = (1, len(event.value))
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes, characters))
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, first, before = opened.pop()
            weights[anchor or ""] = (nodes - first, characters - before)
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise _at(line, "Tags are not taken. Put text that starts with ! in quotes.")
        if len(opened) > MOST_NESTING:
            raise _at(line, f"It is nested more than {MOST_NESTING} deep.")
        if nodes > most_nodes or characters > most_characters:
            raise _at(
                line, f"With its aliases written out it has over {most_nodes} parts or {most_characters} characters."
            )


class _Writer(yaml.SafeDumper):
    def write_double_quoted(self, text: str, split: bool = True) -> None:
        """A no-break space is escaped too, since a bare one is read as a space."""
        self.allow_unicode = "\N{NO-BREAK SPACE}" not in text
        super().write_double_quoted(text, split)
        self.allow_unicode = True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Only double quotes keep an odd space or line break, as an escape. And tRue would be read as a truth."""
        is_fragile = not text.replace("\n", "").isprintable() or text.lower() in ("true", "false")
        return self.represent_scalar("tag:yaml.org,2002:str", text, style='"' if is_fragile else None)


_Writer.add_representer(str, _Writer.represent_text)


def write_yaml(content: Any) -> str:
    text: str = yaml.dump(content, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=120)
    return text
