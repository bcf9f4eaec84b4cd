"""Write a topic in PubMed's syntax, such that nothing typed in a term can change the query's structure."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from digest.model import Window
from digest.text.fold import fold, squeeze
from digest.watchlist.authors import author
from digest.watchlist.criteria import Criteria, Term
from digest.watchlist.phrase import STOP_WORDS, WILDCARD_LEAD, phrase
from digest.watchlist.query import parse_query

# Whether quotes disarm PubMed's syntax characters is not documented, so only harmless punctuation is kept.
_UNSAFE = re.compile(r"[^\w*+.,'-]|_")
_UNSAFE_IN_DOI = re.compile(r'["*\s\[\]]')


def dated(clause: str, window: Window, fields: Sequence[str]) -> str:
    ranges = [f'("{window.start:%Y/%m/%d}"[{tag}] : "{window.end:%Y/%m/%d}"[{tag}])' for tag in map(str.upper, fields)]
    return f"{clause} AND {ranges[0] if len(ranges) == 1 else any_of(ranges)}"


def any_of(clauses: Iterable[str]) -> str:
    return f"({' OR '.join(clauses)})"


def topic_clause(topic: Criteria, loose: bool = False) -> str:
    """`exclude` is left out, so that the receipt can count what it removes.

    `loose` asks for the separate words of each phrase with a wildcard, which has no proximity form.
    """
    clause = any_of(_term(term, loose) for term in topic.terms)
    for group in topic.require:
        clause += f" AND {any_of(_keyword(text, loose) for text in group)}"
    for operator, texts, tag in (
        ("AND", topic.only_journals, "Journal"),
        ("AND", topic.only_types, "Publication Type"),
        ("NOT", topic.skip_journals, "Journal"),
        ("NOT", topic.skip_types, "Publication Type"),
    ):
        if texts:
            clause += f" {operator} {any_of(tagged(text, tag) for text in texts)}"
    return clause


def tagged(text: str, tag: str) -> str:
    plain = unicodedata.normalize("NFC", text).replace("∆", "Δ").replace("\u00ad", "")
    return f'"{squeeze(_UNSAFE.sub(" ", plain))}"[{tag}]'


def by_ids(ids: Iterable[str]) -> str:
    """Each of these PMIDs (`PMID:123`) or DOIs."""
    return any_of(
        f"{int(paper[5:])}[uid]" if paper.startswith("PMID:") else f'"{_UNSAFE_IN_DOI.sub(" ", paper)}"[aid]'
        for paper in ids
    )


def _term(term: Term, loose: bool) -> str:
    match term.kind:
        case "keywords" | "symbols":
            return _keyword(term.text, loose)
        case "authors":
            return _author(term.text)
        case "journals":
            return tagged(term.text, "Journal")
        case "mesh":
            return tagged(term.text, "MeSH Terms")
        case "query":
            parse_query(term.text)  # an unbalanced one would escape the date range
            return f"({term.text})"


def _keyword(text: str, loose: bool) -> str:
    wanted, exact = phrase(text), tagged(text, "Title/Abstract")
    if len(wanted.words) == 1:
        return exact
    if not wanted.has_wildcard:  # the proximity form does not depend on the phrase index
        return f"{exact} OR {tagged(re.sub(r'[*+.,-]', ' ', text), 'Title/Abstract:~0')}"
    words = [word for word in wanted.words if word not in STOP_WORDS and not 0 <= word.find("*") < WILDCARD_LEAD]
    return f"({' AND '.join(tagged(word, 'Title/Abstract') for word in words)})" if loose and words else exact


def _author(text: str) -> str:
    name = author(text)
    words = fold(str(name)).split()
    if not name.initials and len(words) > 1 and name.family == text:
        return f"{tagged(text, 'Corporate Author')} OR {tagged(text, 'Author')}"
    # Only without quotes does `smith j` also find Smith JA. Folded words hold no syntax, unless one is an operator.
    return tagged(str(name), "Author") if {"and", "or", "not"} & set(words) else f"{' '.join(words)}[Author]"
