"""Set this week's matches against what the reader already got: which are new papers, and what is news of old ones."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import get_args

from digest.curation.link import dedupe
from digest.history.memory import Memory, Told
from digest.model import Record, Update, UpdateKind
from digest.model.digest import NOTICE_LINKS
from digest.weekly.checks import Checks, linked_only, newly_published
from digest.weekly.facts import PUBLISHED, awaits_publication, facts_of, kinds_of, without_notices
from digest.weekly.sift import Sifted


@dataclass
class News:
    """`told` and `records` are what the history must learn, by id in lower case."""

    entries: list[Record] = field(default_factory=list)
    updates: list[Update] = field(default_factory=list)
    told: dict[str, Told] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)

    def tell(self, record: Record, paper: str, facts: Iterable[str]) -> None:
        earlier = self.told.get(record.id.lower(), Told(record.id, paper, frozenset()))
        self.told[record.id.lower()] = earlier._replace(facts=earlier.facts.union(facts))
        self.records.setdefault(record.id.lower(), record)


def related_ids(matches: Iterable[Record], memory: Memory, checks: Checks) -> set[str]:
    """The remembered versions that some identifier ties to this week's matches or publications."""
    published = newly_published(memory, checks)
    articles = [article for _, article in published]
    names = {version.id for version, _ in published} | checks.in_pubmed.keys()
    for record in [*matches, *articles]:
        links = record.linked("update_in", "update_of")
        names.update(filter(None, [record.doi, record.published_doi, *(link.doi for link in links)]))
        names.update(f"PMID:{link.pmid}" for link in links if link.pmid)
    return {version.id for name in names for version in memory.named(name)}


def find_news(sifted: Sifted, checks: Checks, memory: Memory, earlier: Mapping[str, list[Record]]) -> News:
    """`earlier` holds the stored versions of each remembered paper that may be linked to something new."""
    news = News()
    for record in [*sifted.revisited, *checks.current.values()]:
        _compare(record, checks, memory, news)
    matches = [record for record in sifted.matches if record.id.lower() not in news.told]  # not a notice shown above
    for group in dedupe(_pool(matches, checks, memory, earlier)):
        if any(memory.get(version.id) for version in group.versions):
            _absorb(group, memory, news)
        elif group.topics:
            news.entries.append(group)
            for version in group.versions:
                is_published = version.is_preprint and not group.is_preprint
                news.tell(version, group.id, facts_of(version) | ({PUBLISHED} if is_published else set()))
    news.updates.sort(key=lambda update: (get_args(UpdateKind).index(update.kind), update.id))
    return news


def _compare(record: Record, checks: Checks, memory: Memory, news: News) -> None:
    if not (known := memory.get(record.id)):
        return
    news.records[record.id.lower()] = record  # it may have gained its abstract
    if not (facts := facts_of(record) - known.facts):
        return
    news.tell(record, known.paper, facts)
    kinds = kinds_of(facts)
    if record.withdrawn or (PUBLISHED in known.facts and known.paper != known.id):
        kinds.discard("revised")  # a withdrawal is a new version too; and this reader has the journal's
    for kind in get_args(UpdateKind):
        if kind in kinds:
            links = record.linked(*NOTICE_LINKS.get(kind, ()))
            notices = (checks.current.get(f"PMID:{link.pmid}") for link in links)
            notice = max(filter(None, notices), key=lambda notice: notice.date, default=None)
            news.updates.append(Update(kind=kind, id=record.id, record=record, related=notice))
            if notice and not memory.get(notice.id):
                news.tell(notice, notice.id, facts_of(notice))


def _pool(matches: list[Record], checks: Checks, memory: Memory, earlier: Mapping[str, list[Record]]) -> list[Record]:
    published = {version.id: article for version, article in newly_published(memory, checks)}
    pool = list(matches)
    for versions in earlier.values():
        linked = [v.replace(published_doi=published[v.id].doi) if v.id in published else v for v in versions]
        pool.append(linked[0].replace(also=linked[1:]))
    articles = [checks.in_pubmed.get(article.id.lower(), article) for article in published.values()]
    articles += filter(None, (checks.in_pubmed.get(version.id.lower()) for version in linked_only(memory)))
    pooled = {version.doi.lower() for record in pool for version in record.versions if version.pmid and version.doi}
    return [*pool, *(article for article in articles if str(article.doi).lower() not in pooled)]


def _absorb(group: Record, memory: Memory, news: News) -> None:
    """Other versions of a paper that the reader has are no new entry. The journal's is an update."""
    old = [(version, known) for version in group.versions if (known := memory.get(version.id))]
    waiting = [pair for pair in old if awaits_publication(pair[1].facts)]
    preprint, known = min(waiting or old, key=lambda pair: pair[1].id != pair[1].paper)
    announce = bool(waiting) and not group.is_preprint
    if announce:
        article = group.replace(also=[], possibly_same=[])
        news.updates.append(Update(kind="published", id=preprint.id, record=preprint, related=article))
    for version in group.versions:
        facts = frozenset([PUBLISHED] if version.is_preprint and not group.is_preprint else [])
        if remembered := memory.get(version.id):
            if facts - remembered.facts:
                news.tell(version, remembered.paper, facts)
        else:  # a notice on a version that the reader is not shown stays news for the next check
            shown = announce and version.id == group.id
            news.tell(
                version, known.paper, facts | (facts_of(version) if shown else without_notices(facts_of(version)))
            )
