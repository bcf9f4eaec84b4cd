"""A watchlist's YAML as a tree of nodes. Nothing is constructed from it, so `NO` and `5E10` stay text."""

import re
import warnings
from typing import NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from digest.text.fold import squeeze
from digest.watchlist.query import straighten

DEEPEST = 12
_INVISIBLE = re.compile(r"[\u200b\u2060\ufeff]|(?<![^\x00-\x7f])[\u200c\u200d]")  # Persian and emoji need joiners


class Problem(NamedTuple):
    line: int
    message: str
    is_error: bool = True

    def at(self, file: object) -> str:
        return f"{file}:{self.line}: {'' if self.is_error else 'warning: '}{self.message}"


def compose(text: str) -> Node | Problem:
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = DEEPEST
    try:
        with warnings.catch_warnings(action="ignore"):  # a reused anchor is legal
            node: Node | None = yaml.compose(_unpasted(text))
    except MarkedYAMLError as error:
        return _explained(error, text.splitlines())
    except YAMLError as error:
        line = text.count("\n", 0, getattr(error, "position", 0)) + 1
        return Problem(line, "This line has a control character. Delete it, or save the file as plain UTF-8 text.")
    except (AssertionError, ValueError, OverflowError):  # ruamel's, for `%YAML 1.9` or an escape past Unicode
        return Problem(1, "The file has an unknown `%YAML` version, or a `\\U` escape that is no character.")
    return node or Problem(1, "The file is empty. The shortest watchlist is `keywords: [your term]`.")


def _unpasted(text: str) -> str:
    """Undo what a web page or a chat adds: no-break spaces and a code fence. Each character keeps its place."""
    return re.sub("(?m)^```", "###", re.sub("[\u00a0\u2007\u202f]", " ", text))


def key_name(node: Node) -> str:
    """`Only-Types` is `only_types`."""
    return re.sub(r"[ -]+", "_", text_of(node).lower()) if isinstance(node, ScalarNode) else ""


def text_of(node: Node) -> str:
    return squeeze(_INVISIBLE.sub("", straighten(node.value)))


def is_blank(node: Node) -> bool:
    return isinstance(node, ScalarNode) and (not text_of(node) or (not node.style and node.value in ("~", "null")))


def items_of(node: Node | None) -> list[Node]:
    """A single value counts as a list of one. Blank items are left out."""
    items = node.value if isinstance(node, SequenceNode) else [node] if node else []
    return [item for item in items if not is_blank(item)]


def line_of(node: Node) -> int:
    return int(node.start_mark.line) + 1


def value_of(mapping: MappingNode, key: str) -> Node | None:
    return next((value for name, value in mapping.value if key_name(name) == key), None)


def _explained(error: MarkedYAMLError, lines: list[str]) -> Problem:
    problem = str(error.problem)
    unclosed = "flow" in str(error.context) or "quoted" in str(error.context)
    mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
    line = lines[mark.line] if mark and mark.line < len(lines) else ""
    if "depth" in problem:
        message = f"The file is nested more than {DEEPEST} deep."
    elif "\t" in line or "\\t" in problem:
        message = "YAML does not allow tabs here. Use spaces."
    elif re.match(r"(?i)[\s-]*query\s*:", line):
        message = "Put this query in single quotes, like `query: '\"base editing\"[tiab] OR CRISPR[ti]'`."
    elif "mapping values" in problem and line.count(": ") > 1:
        message = "Put a value that has `: ` in it in quotes."
    elif "alias" in f"{problem} {error.context}":
        message = "A term cannot begin with `*`: a wildcard needs four letters before it."
    elif "another document" in problem:
        message = "A file holds one watchlist. Remove this `---`, or move the rest to another file."
    elif unclosed:
        message = "A bracket or quote opened here is not closed, or a term with `[`, `]` or `: ` needs quotes."
    else:
        message = f"This is not valid YAML ({problem}). Check the indentation, and the space after each `:` and `-`."
    return Problem(mark.line + 1 if mark else 1, message)
