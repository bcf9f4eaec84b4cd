"""What a paper must be to belong to a topic, in the form that searching and matching both work from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from digest.watchlist.authors import author
from digest.watchlist.phrase import phrase
from digest.watchlist.query import parse_query
from digest.watchlist.tags import INDEXING_TAGS

TermKind = Literal["keywords", "symbols", "authors", "journals", "mesh", "query"]


class Term(NamedTuple):
    """One of a topic's alternatives."""

    kind: TermKind
    text: str

    def checked(self) -> "Term":
        """Raises UsageError for a term that cannot be searched for."""
        {"query": parse_query, "authors": author}.get(self.kind, phrase)(self.text)
        return self

    @property
    def key(self) -> str:
        """The same however the term is spelled, so that retyping one does not make it new."""
        if self.kind in ("query", "symbols"):
            return f"{self.kind}:{self.text}"
        spelled = str(author(self.text)) if self.kind == "authors" else self.text
        return f"{self.kind}:{' '.join(phrase(spelled).words)}"

    @property
    def needs_indexing(self) -> bool:
        if self.kind == "query":
            return any(clause.tag in INDEXING_TAGS for clause in parse_query(self.text).clauses(wanted_only=True))
        return self.kind == "mesh"


@dataclass(frozen=True)
class Criteria:
    """Any of `terms`, one phrase from each group in `require`, none of `exclude`, and the filters."""

    name: str
    terms: tuple[Term, ...]
    weight: float = 1.0
    require: tuple[tuple[str, ...], ...] = ()
    exclude: tuple[str, ...] = ()
    only_journals: tuple[str, ...] = ()
    skip_journals: tuple[str, ...] = ()
    only_types: tuple[str, ...] = ()
    skip_types: tuple[str, ...] = ()
    only_categories: tuple[str, ...] = ()
    skip_categories: tuple[str, ...] = ()

    @cached_property
    def telltales(self) -> list[tuple[str, Term]]:
        """Each term, with a piece of folded text without which it cannot match. Most papers fail on that alone."""
        return [(phrase(t.text).fixed_start.strip() if t.kind == "keywords" else "", t) for t in self.terms]

    def narrowed(self, terms: list[Term]) -> Self:
        return replace(self, terms=tuple(terms))

    def texts(self, kind: TermKind) -> list[str]:
        return [term.text for term in self.terms if term.kind == kind]
