"""Warnings about terms that are valid but will not find what the reader expects."""

import re
from collections.abc import Iterable, Iterator

from digest.errors import did_you_mean
from digest.text.fold import fold
from digest.watchlist.criteria import Criteria, Term
from digest.watchlist.document import Problem
from digest.watchlist.load import Place, Reading
from digest.watchlist.phrase import STOP_WORDS, has_short_wildcard, phrase
from digest.watchlist.query import parse_query
from digest.watchlist.schema import Rules
from digest.watchlist.types import PUBLICATION_TYPES


def lint(reading: Reading) -> list[Problem]:
    if not (watchlist := reading.watchlist):
        return []
    places: list[tuple[Place, Rules]] = [((), watchlist), *((("topics", n), t) for n, t in enumerate(watchlist.topics))]
    warnings = [
        Problem(reading.line((*place, *within)), message, is_error=False)
        for place, rules in places
        for within, message in _warnings(rules, with_preprints=watchlist.sources != ["pubmed"])
    ]
    if both := set(watchlist.liked) & set(watchlist.disliked):
        warnings.append(Problem(reading.line(("disliked",)), f"{min(both)} is also liked.", is_error=False))
    return sorted(warnings)


def term_warnings(terms: Iterable[Term]) -> list[str]:
    return [warning for term in terms for warning in _term_warnings(term)]


def preprint_limits(topic: Criteria) -> list[str]:
    """The parts of a topic that preprints cannot be tested against."""
    limits = [limit for query in topic.texts("query") for limit in _query_limits(query)]
    if headings := topic.texts("mesh"):
        limits.append(f"Preprints have no MeSH terms, so none can match {', '.join(headings)}.")
    return limits


def _warnings(rules: Rules, with_preprints: bool) -> Iterator[tuple[Place, str]]:
    for key in ("keywords", "symbols", "require", "exclude"):
        for n, text in enumerate(getattr(rules, key)):
            term = Term("symbols" if key == "symbols" else "keywords", text)
            yield from (((key, n), warning) for warning in _term_warnings(term, is_searched=key != "exclude"))
    for key in ("only_types", "skip_types"):
        for n, name in enumerate(getattr(rules, key)):
            if fold(name) not in map(fold, PUBLICATION_TYPES):
                hint = did_you_mean(name.title(), PUBLICATION_TYPES) or " Check its spelling in PubMed."
                yield (key, n), f"{name!r} is not one of the usual publication types.{hint}"
    if rules.query:
        limits = _query_limits(rules.query) if with_preprints else []
        yield from ((("query",), warning) for warning in [*_term_warnings(Term("query", rules.query)), *limits])
    if rules.journals and len(rules.terms) > len(rules.journals):
        advice = "To keep only this topic's papers from these journals, use `only_journals:`."
        yield ("journals",), f"`journals:` adds every paper in {rules.journals[0]}, whatever it is about. {advice}"


def _term_warnings(term: Term, is_searched: bool = True) -> Iterator[str]:
    if term.kind == "query":
        for clause in parse_query(term.text).clauses():
            if not clause.tag and not re.fullmatch(r"has[a-z]+", clause.text):
                yield f"`{clause.source}` has no tag, so PubMed widens it to MeSH terms and all fields. Add [tiab]."
            if has_short_wildcard(clause.text):
                yield f"`{clause.source}`: a wildcard needs four characters before it, so PubMed ignores this one."
    if term.kind not in ("keywords", "symbols"):
        return
    if has_short_wildcard(term.text):
        yield f"{term.text!r}: a wildcard needs four characters before it, so this one is ignored. List the forms."
    if is_searched and STOP_WORDS.issuperset(phrase(term.text).words):
        advice = (
            "Also list its full name" if term.kind == "symbols" else "List its full name, and this under `symbols:`"
        )
        yield f"{term.text!r} is a stop word, which PubMed may ignore and any abstract may hold. {advice}."
    elif len(fold(term.text)) == 1:
        yield f"{term.text!r} is a single character. If a comma split it from a longer term, put that in quotes."
    if re.search(r" (AND|OR|or|NOT) |\[\w+\]$|[,;] ", term.text):
        yield f"{term.text!r} is sought as one phrase. List alternatives one by one, or use a query."


def _query_limits(query: str) -> list[str]:
    clauses = list(parse_query(query).clauses())
    ignored = [clause.source for clause in clauses if not clause.is_testable]
    journals = [clause.source for clause in clauses if clause.tag == "ta"]
    limits = [f"{', '.join(ignored)} cannot apply to preprints, which are matched on the rest."] if ignored else []
    return limits + ([f"{', '.join(journals)} cannot apply to preprints, which are in no journal."] if journals else [])
