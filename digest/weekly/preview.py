"""Show what each term of a watchlist finds, without touching the history."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from textwrap import shorten
from typing import Literal

from digest.curation.match import Paper, judge
from digest.curation.select import Selection
from digest.errors import UsageError
from digest.model import SERVER_NAMES, Source, Window
from digest.model.record import Model
from digest.model.window import WEEK
from digest.sources.biorxiv.client import PREPRINT_SERVERS
from digest.sources.pubmed.topics import TopicHits, search_topic
from digest.text.dates import span
from digest.watchlist.criteria import Criteria, TermKind
from digest.watchlist.schema import Watchlist
from digest.workspace import Workspace

MOST_WEEKS = 12
FLOOD = 100  # papers a week
SAMPLES = 3
CHECKED = 20  # of a term's PubMed hits, this many are fetched, to apply the rules that PubMed cannot


_ADVICE: dict[str | None, str] = {
    "nothing": "FINDS NOTHING: check its spelling, or try a wildcard",
    "flood": f"FLOODS: over {FLOOD} papers a week; narrow it, or add `require:`",
}


class TermPreview(Model):
    """A source that failed has null `hits`. `is_estimate`: PubMed's were scaled up from a sample."""

    topic: str
    kind: TermKind
    term: str
    hits: dict[Source, int | None]
    is_estimate: bool = False
    samples: list[str]
    flag: Literal["nothing", "flood"] | None = None

    def figure(self, source: Source) -> str:
        hits = self.hits[source]
        return "?" if hits is None else f"{'~' * (self.is_estimate and source == 'pubmed')}{hits:,}"


class Preview(Model):
    window: Window
    complete: bool
    errors: list[str]
    terms: list[TermPreview]

    def lines(self) -> Iterator[str]:
        yield f"Hits for {span(self.window)}. ? is a source that failed, ~ an estimate."
        for topic, terms in groupby(self.terms, lambda term: term.topic):
            yield f"\n{topic}"
            for term in terms:
                counts = (f"{SERVER_NAMES[source]} {term.figure(source)}" for source in term.hits)
                weekly = sum(filter(None, term.hits.values())) * 7 / self.window.days
                advice = _ADVICE.get(term.flag, f"about {weekly:.0f} a week")
                yield f"  {term.term} ({term.kind}): {', '.join(counts)}; {advice}"
                yield from (f"    - {shorten(title, 110, placeholder=' …')}" for title in term.samples)


def preview(watchlist: Watchlist, weeks: int, workspace: Workspace) -> Preview:
    if not 1 <= weeks <= MOST_WEEKS:
        raise UsageError(f"A preview covers 1 to {MOST_WEEKS} weeks.")
    last = Window.last_full_week(workspace.today)
    window = Window(last.start - (weeks - 1) * WEEK, last.end)
    singles = [topic.narrowed([term]) for topic in watchlist.criteria for term in topic.terms]
    servers = [server for server in PREPRINT_SERVERS if server in watchlist.sources]
    with ThreadPoolExecutor(len(PREPRINT_SERVERS)) as pool:
        pending = pool.map(partial(workspace.biorxiv.listing, window=window), servers)
        searches, errors = _search(singles, watchlist, window, workspace)
        fetched = workspace.fetcher.fetch(pmid for found in searches.values() for pmid in found.pmids)
        listings = list(pending)
    errors += [*fetched.errors, *(error for listing in listings for error in listing.errors[:1])]
    papers = {pmid: Paper(record) for pmid, record in fetched.records.items()}
    preprints = {each.server: None if each.errors else list(map(Paper, each.records)) for each in listings}
    terms = []
    for topic in singles:
        hits: dict[Source, int | None] = dict.fromkeys(watchlist.sources)
        titles, is_estimate = [], False
        if topic in searches:
            hits["pubmed"], is_estimate, kept = _pubmed_hits(searches[topic], papers)
            titles.append(kept)
        for server, listed in preprints.items():
            titles.append([paper.record.title for paper in listed or [] if judge(paper, topic).accepted])
            hits[server] = None if listed is None else len(titles[-1])
        samples = [each[place] for place in range(SAMPLES) for each in titles if place < len(each)][:SAMPLES]
        (kind, text), flag = topic.terms[0], _flag(list(hits.values()), weeks)
        terms.append(
            TermPreview(
                topic=topic.name, kind=kind, term=text, hits=hits, is_estimate=is_estimate, samples=samples, flag=flag
            )
        )
    return Preview(window=window, complete=not errors, errors=list(dict.fromkeys(errors)), terms=terms)


def _search(
    singles: list[Criteria], watchlist: Watchlist, window: Window, workspace: Workspace
) -> tuple[dict[Criteria, TopicHits], list[str]]:
    searches, errors = {}, []
    for topic in singles if "pubmed" in watchlist.sources else []:
        found = search_topic(workspace.searcher, topic, window, watchlist.dates, limit=CHECKED)
        errors += found.errors
        if not found.errors:
            searches[topic] = found
        elif not workspace.eutils.is_up():
            break
    return searches, errors


def _pubmed_hits(found: TopicHits, papers: dict[str, Paper]) -> tuple[int, bool, list[str]]:
    selection = Selection()
    found.select(papers, selection)
    count, checked = max(hits.count or 0 for hits in found.searches), sum(pmid in papers for pmid in found.pmids)
    titles = [record.title for record in selection.kept.values()]
    if len(titles) == checked:
        return count, False, titles
    return round(count * len(titles) / checked), count > checked, titles


def _flag(hits: list[int | None], weeks: int) -> Literal["nothing", "flood"] | None:
    if sum(filter(None, hits)) > FLOOD * weeks:
        return "flood"
    return "nothing" if all(count == 0 for count in hits) else None
