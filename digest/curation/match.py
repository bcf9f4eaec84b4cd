"""Decide locally whether a record belongs to a topic, as PubMed would."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from digest.model import Record
from digest.text.fold import fold
from digest.text.names import Name, split_name
from digest.watchlist.authors import author
from digest.watchlist.criteria import Criteria, Term
from digest.watchlist.phrase import STOP_WORDS, phrase, symbol
from digest.watchlist.query import Clause, Group, parse_query
from digest.watchlist.tags import AUTHOR_TAGS, TEXT_TAGS


class Paper:
    """A record with its text folded once, for any number of topics."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @cached_property
    def title(self) -> str:
        return f" {fold(self.record.title)} "

    @cached_property
    def text(self) -> str:
        """All that [tiab] covers. The bars keep a phrase from running from one field into the next."""
        fields = [self.record.abstract or "", *self.record.author_keywords]
        return f"{self.title}| {' | '.join(map(fold, fields))} "

    @cached_property
    def authors(self) -> list[Name]:
        return [split_name(name) for name in self.record.authors]

    @cached_property
    def folded_authors(self) -> str:
        return fold(" ".join(self.record.authors))

    def holds(self, text: str) -> bool:
        return phrase(text).found_in(self.text)

    def is_by(self, name: Name) -> bool:
        return fold(name.family) in self.folded_authors and any(map(name.covers, self.authors))

    def is_in(self, journal: str) -> bool:
        record = self.record
        return _among(journal, [record.journal, record.venue, record.issn])


class Verdict(NamedTuple):
    """The terms that a paper holds, and the rule that keeps it out all the same, if any."""

    terms: list[Term]
    objection: str | None = None
    excluded: bool = False

    @property
    def accepted(self) -> bool:
        return bool(self.terms) and self.objection is None


def judge(paper: Paper, topic: Criteria) -> Verdict:
    if not (terms := matching_terms(paper, topic)):
        return Verdict([])
    if objection := _unmet(paper, topic):
        return Verdict(terms, objection)
    if excluded := excluding_term(paper, topic):
        return Verdict(terms, f"it holds the excluded term {excluded!r}", excluded=True)
    return Verdict(terms)


def matching_terms(paper: Paper, topic: Criteria) -> list[Term]:
    text = paper.text
    return [term for telltale, term in topic.telltales if telltale in text and holds(paper, term)]


def excluding_term(paper: Paper, topic: Criteria) -> str | None:
    return next(filter(paper.holds, topic.exclude), None)


def holds(paper: Paper, term: Term) -> bool:
    record = paper.record
    match term.kind:
        case "keywords":
            return paper.holds(term.text)
        case "symbols":
            fields = (record.title, record.abstract or "", *record.author_keywords)
            return any(map(symbol(term.text).search, fields))
        case "authors":
            return paper.is_by(author(term.text))
        case "journals":
            return paper.is_in(term.text)
        case "mesh":
            return _among(term.text, record.mesh_terms)
        case "query":
            return bool(evaluate(parse_query(term.text), paper))


def labels(paper: Paper, terms: Iterable[Term]) -> list[str]:
    """For `matched_keywords`: the terms as typed, and in place of a query, its words that the paper holds."""
    found: list[str] = []
    for term in terms:
        if term.kind == "query":
            clauses = parse_query(term.text).clauses(wanted_only=True)
            found += [clause.text for clause in clauses if clause.tag in TEXT_TAGS and _test(clause, paper)]
        else:
            found.append(term.text)
    return list(dict.fromkeys(found))


def evaluate(query: Group, paper: Paper) -> bool | None:
    """A clause that cannot be tested here is left out. None: nothing that was asked for could be tested."""
    result: bool | None = None
    for operator, operand in query.steps:
        value = evaluate(operand, paper) if isinstance(operand, Group) else _test(operand, paper)
        if value is None:
            continue
        if operator == "NOT":
            result = result and not value
        elif result is None:
            result = value
        else:
            result = (result and value) if operator == "AND" else (result or value)
    return result


def _test(clause: Clause, paper: Paper) -> bool | None:
    if not clause.is_testable:
        return None
    if clause.tag == "pt":
        return paper.record.is_preprint
    if clause.tag == "ta":
        return paper.is_in(clause.text)
    if clause.tag in AUTHOR_TAGS:
        return _test_author(clause, paper)
    text = paper.title if clause.tag == "ti" else paper.text
    if clause.gap is not None:
        return any(phrase(clause.text).near_in(field, clause.gap) for field in text.split("|"))
    if clause.quoted or clause.tag not in ("", "all"):
        return phrase(clause.text).found_in(text)
    words = [word for word in clause.text.split() if fold(word) and fold(word) not in STOP_WORDS]
    return all(map(paper.holds, words)) if words else None


def _test_author(clause: Clause, paper: Paper) -> bool:
    """`smith j[au]` also finds Smith JA; `"smith j"[au]` does not; a full name may come in either order."""
    authors = {"1au": paper.authors[:1], "lastau": paper.authors[-1:]}.get(clause.tag, paper.authors)
    wanted = phrase(clause.text)
    if wanted.has_wildcard or clause.tag == "cn":
        return any(wanted.found_in(f" {fold(str(name))} ") for name in authors)
    *first, last = wanted.words
    readings = [Name(clause.text)]
    if first and len(last) > 1:
        readings.append(Name(last, first[0][0]))
    if first and len(last) > 2:
        readings.append(Name(" ".join(first), last[0]))
    elif first and clause.quoted:
        if any(fold(f"{name.family} {name.initials[:2]}") == fold(clause.text) for name in authors):
            return True
    elif first:
        readings.append(Name(" ".join(first), last))
    return any(reading.covers(name) for reading in readings for name in authors)


def _unmet(paper: Paper, topic: Criteria) -> str | None:
    record = paper.record
    for group in topic.require:
        if not any(map(paper.holds, group)):
            return f"it holds none of the required terms ({', '.join(group)})"
    if record.server == "pubmed":
        filters = [
            ("journal", paper.is_in, topic.only_journals, topic.skip_journals),
            ("type", lambda kind: _among(kind, record.publication_types), topic.only_types, topic.skip_types),
        ]
    else:
        filters = [
            ("category", lambda name: _among(name, [record.category]), topic.only_categories, topic.skip_categories)
        ]
    for what, applies, only, skip in filters:
        if only and not any(map(applies, only)):
            return f"its {what} is not among the ones kept ({', '.join(only)})"
        if skipped := next(filter(applies, skip), None):
            return f"its {what} is skipped ({skipped})"
    return None


def _among(wanted: str, values: Iterable[str | None]) -> bool:
    return fold(wanted).removeprefix("the ") in {fold(value).removeprefix("the ") for value in values if value}
