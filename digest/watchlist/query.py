"""PubMed's query language. PubMed rewrites a bad query instead of refusing it, so the refusing is done here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from digest.errors import QueryError, did_you_mean
from digest.text.fold import fold, squeeze
from digest.watchlist.phrase import LONGEST as LONGEST_PHRASE
from digest.watchlist.tags import AUTHOR_TAGS, MESH_TAGS, PROXIMITY_TAGS, TAGS, TEXT_TAGS

LONGEST = 20_000
DEEPEST = 30
MOST_WILDCARDS = 256  # PubMed's limit; past it, its error looks like an outage
_TESTABLE_TAGS = TEXT_TAGS | AUTHOR_TAGS | {"ta"}
_OPERATORS = {"AND": "AND", "OR": "OR", "NOT": "NOT", "&": "AND", "|": "OR"}
_TOKEN = re.compile(r'"[^"]*"|\[[^\[\]"()]*\]|[^\s()\[\]"&|]+|\S')


@dataclass(frozen=True)
class Clause:
    """Words with their tag, such as `"base editing"[ti:~2]`. `source` is how it was typed."""

    text: str
    tag: str
    gap: int | None
    quoted: bool
    source: str

    @property
    def is_testable(self) -> bool:
        """Whether a preprint's title, abstract and authors are enough to decide it."""
        if self.tag == "pt":
            return fold(self.text) == "preprint"
        return self.tag in _TESTABLE_TAGS and len(self.text) <= LONGEST_PHRASE


@dataclass(frozen=True)
class Group:
    """Operators apply from left to right, with no precedence. The first step's operator is AND."""

    steps: tuple[tuple[str, "Clause | Group"], ...]

    def clauses(self, wanted_only: bool = False) -> Iterator[Clause]:
        for operator, operand in self.steps:
            if not (wanted_only and operator == "NOT"):
                yield from operand.clauses(wanted_only) if isinstance(operand, Group) else [operand]


def straighten(text: str) -> str:
    """Undo a word processor's quotation marks."""
    return text.translate(str.maketrans("“”„‟«»‘’", '""""""' + "''"))


@lru_cache(maxsize=512)
def parse_query(query: str) -> Group:
    if len(query) > LONGEST:
        raise QueryError(f"A query can have at most {LONGEST:,} characters. Split it into several.")
    if query.count("*") > MOST_WILDCARDS:
        raise QueryError(f"PubMed takes at most {MOST_WILDCARDS} wildcards in a query. Split it into several.")
    if straighten(query).count('"') != query.count('"'):
        raise QueryError('The query has curly quotation marks. Use straight ones: "…".')
    tokens = _TOKEN.findall(query)[::-1]
    group = _group(tokens, depth=0)
    if tokens:
        raise QueryError("The query has a `)` that closes nothing. Remove it, or add its `(`.")
    return group


def _group(tokens: list[str], depth: int) -> Group:
    if depth > DEEPEST:
        raise QueryError(f"The query's parentheses are nested more than {DEEPEST} deep.")
    steps: list[tuple[str, Clause | Group]] = []
    while tokens and tokens[-1] != ")":
        operator = _operator(tokens, is_first=not steps)
        if tokens[-1] != "(":
            steps.append((operator, _clause(tokens)))
            continue
        tokens.pop()
        steps.append((operator, _group(tokens, depth + 1)))
        if not tokens:
            raise QueryError("The query has a `(` that is never closed. Add its `)`.")
        tokens.pop()
    if not steps:
        raise QueryError(
            "The query has a parenthesis with no term in it." if tokens or depth else "The query is empty."
        )
    return Group(tuple(steps))


def _operator(tokens: list[str], is_first: bool) -> str:
    if tokens[-1] not in _OPERATORS:
        return "AND"
    typed = tokens.pop()
    following = tokens[-1] if tokens else ")"
    if (is_first and typed == "NOT") or following == "NOT":
        raise QueryError("NOT needs a term on each side, or PubMed drops it. Write `x NOT y`, not `x AND NOT y`.")
    if is_first or following == ")" or following in _OPERATORS:
        raise QueryError(f"`{typed}` needs a term on each side.")
    return _OPERATORS[typed]


def _clause(tokens: list[str]) -> Clause:
    """A term, or a range such as `"2026/01/01"[dp] : "2026/03/31"[dp]`."""
    start = _term(tokens)
    if not (tokens and tokens[-1].startswith(":")):
        return start
    if rest := tokens.pop()[1:]:
        tokens.append(rest)
    if not tokens or not (end := _term(tokens)).tag:
        raise QueryError(f'The range from `{start.source}` needs an end and a tag, like "2025"[dp] : "2026"[dp].')
    return Clause(f"{start.text}:{end.text}", end.tag, None, start.quoted, f"{start.source} : {end.source}")


def _term(tokens: list[str]) -> Clause:
    quoted = len(tokens[-1]) > 1 and tokens[-1][0] == '"'
    typed = tokens.pop() if quoted else " ".join(_bare_words(tokens))
    bracket = tokens.pop() if tokens and len(tokens[-1]) > 1 and tokens[-1][0] == "[" else ""
    text = typed.strip('"')
    if not fold(text):
        raise QueryError(f"`{typed}{bracket}` has no letters or digits to search for.")
    tag, gap = _tag(bracket) if bracket else ("", None)
    if gap is not None and not (quoted and " " in fold(text) and "*" not in text):
        raise QueryError(f"`{typed}{bracket}`: proximity needs two or more words in quotes, and no wildcard.")
    return Clause(text, tag, gap, quoted, typed + bracket)


def _bare_words(tokens: list[str]) -> Iterator[str]:
    if tokens[-1] == '"':
        raise QueryError("The query has a quotation mark that is never closed.")
    if tokens[-1] in ("[", "]"):
        raise QueryError(f"The query has a `{tokens[-1]}` without its partner. A tag looks like [tiab].")
    if tokens[-1][0] == "[":
        raise QueryError(f"The tag {tokens[-1]} must follow a word or a phrase; PubMed ignores it after a `)`.")
    while tokens and tokens[-1] not in _OPERATORS and tokens[-1][0] not in '()[]"':
        word = tokens.pop()
        if word.upper() in ("AND", "OR", "NOT"):
            raise QueryError(
                f"PubMed does not read `{word}` as an operator. Write {word.upper()}, or put the phrase in quotes."
            )
        yield word


def _tag(bracket: str) -> tuple[str, int | None]:
    name, _, option = (squeeze(part) for part in bracket[1:-1].lower().partition(":"))
    if name not in TAGS:
        hint = (len(name) > 1 and did_you_mean(name, TAGS)) or " If the brackets are part of a name, put it in quotes."
        raise QueryError(f"PubMed has no tag [{name}], and would search every field.{hint}")
    tag = TAGS[name]
    if re.fullmatch(r"~[0-9]{1,4}", option) and tag in PROXIMITY_TAGS:
        return tag, int(option[1:])
    if option and not (option == "noexp" and tag in MESH_TAGS | {"pt"}):
        raise QueryError(f"{bracket} is not a tag. Proximity (:~2) works on [ti], [tiab] and [ad]; :noexp on [mh].")
    return tag, None
