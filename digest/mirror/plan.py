"""Decide, from what PubMed lists and what the last sync left, which records to fetch and which to forget."""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from digest.errors import SourceError, UsageError
from digest.model.record import Model

VERSION = 1
LAYOUT = 1  # of the documents: raising it has them all written again
SUSPICIOUS_SHARE, SUSPICIOUS_COUNT = 0.2, 3


class Known(NamedTuple):
    """A record as last seen. One that was fetched but not kept has no fingerprint."""

    fingerprint: str
    revised: dt.date | None  # None: it must be fetched again
    has_concern: bool = False
    is_settled: bool = True  # False: its day of revision was not over, so a second revision would not show
    has_full_text: bool = False


class Scope(Model):
    query: str
    since: dt.date | None = None
    full_text: bool = False
    layout: int = LAYOUT


class State(Model):
    version: int = VERSION
    scope: Scope | None = None
    synced: dt.date | None = None
    known: dict[str, Known] = Field(default_factory=dict)


@dataclass(frozen=True)
class Survey:
    """PMIDs. `revised` are those with a revision later than the one known."""

    listed: set[str]
    retracted: set[str]
    with_concern: set[str]
    revised: set[str]


class Plan(NamedTuple):
    fetch: list[str]
    forget: dict[str, str]  # with the reason


def plan(scope: Scope, state: State, survey: Survey, allow_shrink: bool) -> Plan:
    gone = state.known.keys() - survey.listed
    if gone and not allow_shrink:
        _refuse_shrink(scope, state, len(gone), len(survey.listed))
    wanted, before = survey.listed - survey.retracted, state.scope or scope
    is_reshaped = (before.full_text, before.layout) != (scope.full_text, scope.layout)

    def is_stale(pmid: str) -> bool:
        known = state.known.get(pmid)
        if not known or not known.revised or is_reshaped:
            return True
        return pmid in survey.revised or known.has_concern != (pmid in survey.with_concern)

    fetch = set(filter(is_stale, wanted))
    if fetch:  # only then, so that a sync with no change fetches nothing
        fetch |= {pmid for pmid in wanted & state.known.keys() if not state.known[pmid].is_settled}
    forget = dict.fromkeys(gone, "was deleted or no longer matches")
    forget |= dict.fromkeys(state.known.keys() & survey.retracted, "was retracted")
    return Plan(sorted(fetch, key=int), forget)


def _refuse_shrink(scope: Scope, state: State, gone: int, listed: int) -> None:
    loss = f"{gone:,} of the {len(state.known):,} known papers"
    flag = "--allow-shrink (allow_shrink=True)"
    if state.scope and (state.scope.query, state.scope.since) != (scope.query, scope.since):
        was = f"{state.scope.query!r}{f' since {state.scope.since}' if state.scope.since else ''}"
        raise UsageError(f"The last sync was of {was}. This one would forget {loss}. Confirm that with {flag}.")
    if not listed or (gone >= SUSPICIOUS_COUNT and gone > SUSPICIOUS_SHARE * len(state.known)):
        raise SourceError(
            f"PubMed suddenly lacks {loss}, which looks like an outage, so nothing was changed. "
            f"If they are really gone, confirm that with {flag}."
        )
