"""Finds tools for a plain question, by words alone: there is no room for a language model on a camera."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from edgemcp.catalog import vocabulary
from edgemcp.catalog.reference import argument_rows
from edgemcp.catalog.tool import Tool

_NAME, _DESCRIPTION, _ARGUMENTS = 3.0, 1.0, 0.3
_SYNONYM = 0.8
_SATURATION = 1.2
_OTHER_INTENT = 0.65
_EVERYDAY = 1.2
_ENDINGS = re.compile(r"(?<=\w{3})(ations?|ings?|ed|es|(?<!s)(?<!^new)s|e)$")


def _stem(word: str) -> str:
    word = _ENDINGS.sub("", re.sub(r"ie[sd]$", "y", word).replace("isation", "ization").replace("colour", "color"))
    return re.sub(r"(?<=\w{2})([^ls\d])\1$|(?<=\w{3})e$", r"\1", word)


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower().replace("'", "")
    return re.findall(r"[a-z0-9]+", spaced)


def _terms(text: str) -> list[str]:
    return [_stem(word) for word in _words(text) if word not in vocabulary.FILLERS]


def _spelt_out(name: str) -> str:
    return " ".join(vocabulary.NAME_PARTS.get(part, part) for part in name.split("_"))


class Index:
    """BM25 over each tool's name, description and arguments."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self._weights = {tool: self._weigh(tool) for tool in tools}
        holders = Counter(term for weights in self._weights.values() for term in weights)
        self._rarity = {term: math.log(1 + len(self._weights) / count) for term, count in holders.items()}
        self._synonyms = [
            (f" {' '.join(map(_stem, _words(phrase)))} ", _terms(meaning))
            for meaning, phrases in vocabulary.SYNONYMS.items()
            for phrase in phrases.split(", ")
        ]

    @staticmethod
    def _weigh(tool: Tool) -> dict[str, float]:
        arguments = " ".join(" ".join(row) for row in argument_rows(tool.schema))
        counts: dict[str, float] = dict.fromkeys(_terms(arguments), _ARGUMENTS)
        described = _terms(tool.description)
        for term in described:
            counts[term] = counts.get(term, 0) + _DESCRIPTION / (0.5 + len(described) / 30)
        for term in set(_terms(_spelt_out(tool.name))):
            counts[term] = counts.get(term, 0) + _NAME
        return {term: count / (count + _SATURATION) for term, count in counts.items()}

    def search(self, question: str, favoured: Collection[str]) -> list[Tool]:
        """The tools that share a word with it, best first."""
        question = _plain(question)
        asked = dict.fromkeys(self._meant(question), _SYNONYM) | dict.fromkeys(_terms(question), 1.0)
        wants_to_read = _wants_to_read(question)
        scores = {}
        for tool, weights in self._weights.items():
            score = sum(
                weight * self._rarity[term] * weights[term] for term, weight in asked.items() if term in weights
            )
            if tool.name in favoured:
                score *= _EVERYDAY
            if wants_to_read not in (None, tool.is_read_only):
                score *= _OTHER_INTENT
            scores[tool] = math.inf if tool.name in re.findall(r"\w+_\w+|^\w+$", question) else score
        return sorted((tool for tool in scores if scores[tool]), key=lambda tool: -scores[tool])

    def _meant(self, question: str) -> Iterator[str]:
        stems = f" {' '.join(map(_stem, _words(question)))} "
        found = [(phrase, terms) for phrase, terms in self._synonyms if phrase in stems]
        for phrase, terms in found:
            # "Power cycle" is not about a cycle.
            if not any(phrase in longer and phrase != longer for longer, _ in found):
                yield from terms


def _plain(question: str) -> str:
    """Turning something on is no turn, and a dotted name is a parameter's."""
    question = re.sub(r"(?i)\b(?:turn|switch)((?: (?!off )\w+){0,4}?) (?:on|off)\b(?! and)", r"enable\1", question)
    return re.sub(r"\b[A-Za-z]+(?:\.[A-Z]\w+)+", r"\g<0> raw parameter", question)


def _wants_to_read(question: str) -> bool | None:
    """By how its clauses start: "is the light on" reads, "turn the light on" writes."""
    clauses = (
        re.sub(vocabulary.COURTESIES, "", " ".join(_words(part))) for part in re.split(r"[,.;:?!]| so | and ", question)
    )
    starts = [clause.split()[0] for clause in clauses if clause.split()]
    if any(start in vocabulary.ORDERS for start in starts):
        return False
    return True if any(start in vocabulary.QUESTIONS for start in starts) else None


@lru_cache(maxsize=1)
def index_of(tools: tuple[Tool, ...]) -> Index:
    """Built at the first search, which most servers never get."""
    return Index(tools)
