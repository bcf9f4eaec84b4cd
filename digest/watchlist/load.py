"""From a file as people type it to a Watchlist, or to the lines that need mending."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from digest.errors import WatchlistError, did_you_mean
from digest.files import read_text
from digest.watchlist.document import Problem, compose, is_blank, items_of, key_name, line_of, text_of
from digest.watchlist.schema import Rules, Topic, Watchlist

LARGEST_FILE = 100_000
MOST_VALUES = 10_000  # counted with aliases expanded
ENDINGS = (".yaml", ".yml")
Place = tuple[str | int, ...]

_ALSO_CALLED = {"email": "to", "emails": "to", "mail": "to", "recipients": "to", "title": "name", "terms": "keywords"}
_NEVER_HOLD_COMMAS = {"to", "sources", "dates", "liked", "disliked"}
_MAY_HOLD_COMMAS = {"authors", "mesh", "journals", "only_journals", "skip_journals", "only_types", "skip_types"}
_LIST_IN_ONE_LINE = re.compile(r"[,;，]\s|;|[^\W\d]{2}[,，]")  # but not 2,4-D or N,N-dimethyl


@dataclass
class Reading:
    """A watchlist if there is no problem, and the line of each value in it."""

    watchlist: Watchlist | None = None
    problems: list[Problem] = field(default_factory=list)
    lines: dict[Place, int] = field(default_factory=dict)

    def line(self, place: Place) -> int:
        return self.lines.get(place) or (self.line(place[:-1]) if place else 1)

    def or_raise(self, file: object) -> Watchlist:
        if self.watchlist is None:
            raise WatchlistError("\n".join(problem.at(file) for problem in self.problems))
        return self.watchlist


def load_watchlist(path: str | Path) -> Watchlist:
    """Read a watchlist file. Raises WatchlistError with the file and line of each problem."""
    return read(read_text(Path(path), LARGEST_FILE)).or_raise(path)


def watchlist_files(path: Path) -> list[Path]:
    """The file itself, or the watchlists in a folder."""
    if not path.is_dir():
        return [path]
    if not (found := watchlists_in(path)):
        raise WatchlistError(f"{path} holds no .yaml file. `litdigest init` writes one.")
    return found


def watchlists_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.suffix.lower() in ENDINGS and file.name[0] not in ".~")


def read(text: str) -> Reading:
    root = compose(text)
    if isinstance(root, Problem):
        return Reading(problems=[root])
    reading = Reading()
    values = _mapping(root, Watchlist, (), reading)
    if len(reading.lines) > MOST_VALUES:
        return Reading(problems=[Problem(1, f"With its aliases expanded, the file has over {MOST_VALUES:,} values.")])
    try:
        watchlist = Watchlist.model_validate(values)
    except ValidationError as error:
        # A whole that is incomplete because a part was refused is no news.
        details = (e for e in error.errors() if not (reading.problems and isinstance(e["input"], dict)))
        reading.problems += [Problem(reading.line(e["loc"]), describe(e)) for e in details]
    else:
        reading.watchlist = None if reading.problems else watchlist
    reading.problems = sorted(set(reading.problems))
    return reading


def _mapping(node: Node, model: type[Rules], place: Place, reading: Reading) -> dict[str, Any]:
    reading.lines[place] = line_of(node)
    if not isinstance(node, MappingNode):
        example = "- name: My topic`, with `keywords: [a, b]` under it" if place else "keywords: [a, b]`"
        reading.problems.append(Problem(line_of(node), f"Expected keys with a colon and a space, like `{example}."))
        return {}
    values: dict[str, Any] = {}
    for key, value in node.value:
        name = key_name(key)
        if len(reading.lines) > MOST_VALUES:
            break
        if first := reading.lines.get((*place, name)):
            message = f"`{name}:` is a duplicate key: it also stands on line {first}. Merge the two."
            reading.problems.append(Problem(line_of(key), message))
            continue
        reading.lines[*place, name] = line_of(key)
        if name not in model.model_fields:
            reading.problems.append(Problem(line_of(key), _unknown(name, model)))
        elif not is_blank(value):
            values[name] = _value(value, model, (*place, name), reading)
    return {name: value for name, value in values.items() if value is not None}


def _value(node: Node, model: type[Rules], place: Place, reading: Reading) -> Any:
    name = str(place[-1])
    items = items_of(node)
    if name == "topics":
        return [_mapping(item, Topic, (*place, n), reading) for n, item in enumerate(items)]
    if get_origin(model.model_fields[name].annotation) is not list:
        if len(items) == 1 and isinstance(items[0], ScalarNode):
            return text_of(items[0])
        reading.problems.append(Problem(line_of(node), f"`{name}:` takes one piece of text. Put it in quotes."))
        return None
    if name == "authors" and getattr(node, "flow_style", False):
        reading.problems += _split_names(items)
    texts: list[str] = []
    for item in items:
        for text in _texts(item, name, reading, in_list=item is not node):
            reading.lines[*place, len(texts)] = line_of(item)
            texts.append(text)
    return texts


def _split_names(items: list[Node]) -> Iterator[Problem]:
    """Within brackets, YAML reads `Wang, Xin` as two authors."""
    words = [text_of(item) if isinstance(item, ScalarNode) and not item.style else "" for item in items]
    for item, (family, given) in zip(items, pairwise(words), strict=False):
        if family.isalpha() and given.isalpha() and not given.isupper():
            advice = f'Write "{family}, {given}" in quotes for one person, or quote each name for two.'
            yield Problem(line_of(item), f"`{family}, {given}`: one author or two? {advice}")


def _texts(node: Node, name: str, reading: Reading, in_list: bool) -> list[str]:
    if in_list and isinstance(node, MappingNode) and len(node.value) == 1:  # `PMID: 123`
        key, value = node.value[0]
        is_key = key_name(key) in Topic.model_fields or key_name(key) in Watchlist.model_fields
        if isinstance(key, ScalarNode) and isinstance(value, ScalarNode) and not is_key:
            return [f"{text_of(key)}: {text_of(value)}".strip()]
    if not isinstance(node, ScalarNode):
        message = f"`{name}:` takes a list of plain values, like `[a, b]`. Check the indentation."
        reading.problems.append(Problem(line_of(node), message))
        return []
    text = text_of(node)
    if name in _NEVER_HOLD_COMMAS:
        parts = [text] if "://" in text or "(" in text or text.count("@") == 1 else re.split("[,;]", text)
        return [part.strip(" \"',;") for part in parts if part.strip()]
    if re.fullmatch(r"\"[^\"]*\"|'[^']*'", text):
        return [text[1:-1].strip()]
    if not node.style and (doubt := _ambiguity(node, text, name)):
        reading.problems.append(Problem(line_of(node), doubt))
    return [text]


def _ambiguity(node: Node, text: str, name: str) -> str | None:
    if node.end_mark.line > node.start_mark.line or re.match(r"[-–•]\S* ?\w", text):
        return f"{text!r} runs over lines or begins with a dash. Start each term with `- `, at the same indentation."
    if name not in _MAY_HOLD_COMMAS and _LIST_IN_ONE_LINE.search(text):
        several = ", ".join(filter(None, re.split(" *[,;，] *", text)))
        return f"{text!r} is comma-separated: one term or several? Write `{name}: [{several}]`, or put it in quotes."
    if text.count('"') == 1 and '"' in (text[0], text[-1]):
        return f"{text!r} has half of a pair of curly quotes. Use straight quotes around a term with a comma in it."
    return None


def _unknown(name: str, model: type[Rules]) -> str:
    if name in Watchlist.model_fields:
        return f"`{name}:` belongs at the top of the file, not in a topic."
    hint = did_you_mean(_ALSO_CALLED.get(name, name), [f"{key}:" for key in model.model_fields])
    return f"`{name}:` is not a known key.{hint or ' The keys are: ' + ', '.join(model.model_fields) + '.'}"


def describe(error: ErrorDetails) -> str:
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "")
    given = f", not {error['input'][:40]!r}" if isinstance(error["input"], str) else ""
    return f"`{key}:` {error['msg'].removeprefix('Input ').removesuffix(', unable to interpret input')}{given}."
