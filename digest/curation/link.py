"""Group the versions of each paper: by identifiers where there are any, else by evidence."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, pairwise

from digest.curation.evidence import Evidence, Heading, Paper, compare
from digest.curation.titles import genre
from digest.model.record import Record

Pair = tuple[str, str]

_CROWD = 20  # a key that more papers share says little, and comparing them all would take quadratic time
_ELIFE_VERSION = re.compile(r"(?<=/elife\.)(\d+)\.\d+$")


def dedupe(records: Iterable[Record]) -> list[Record]:
    """One record for each paper, with its other versions under `also` and doubtful matches under `possibly_same`."""
    families = [list(_flatten(record)) for record in records]
    copies = defaultdict(list)
    for record in chain.from_iterable(families):
        copies[_key(record)].append(record)
    versions = {key: _best_copy(copies[key]) for key in sorted(copies)}

    groups = _Groups(versions)
    for family in families:
        for a, b in pairwise(family):
            groups.join(_key(a), _key(b))
    for pair in _same_doi(versions):
        groups.join(*pair)
    doubts = [pair for pair in _declared_links(versions) if not groups.join_unless_rivals(*pair)]
    doubts += _join_by_evidence(groups, versions)
    doubts += [(key, other) for key in versions for copy in copies[key] for other in copy.possibly_same]

    hints = defaultdict(set)
    papers = {group: sorted(group.records, key=_precedence) for group in dict.fromkeys(map(groups.of, copies))}
    for key, other in doubts:
        ours = groups.of(key)
        if other.lower() not in versions:
            hints[ours].add(other)
        elif (theirs := groups.of(other.lower())) is not ours:
            hints[ours].add(papers[theirs][0].id)
            hints[theirs].add(papers[ours][0].id)
    return [_present(paper, hints[group]) for group, paper in papers.items()]


def lookalikes(records: Sequence[Record], earlier: Iterable[tuple[str, str, list[str]]]) -> set[str]:
    """The ids among `earlier` (id, title, authors) that `dedupe` might match to one of `records` by evidence."""
    headings = [Heading(version.title, version.authors) for record in records for version in _flatten(record)]
    authors = {author for heading in headings for author in heading.main_authors}
    index = defaultdict(list)
    for heading in headings:
        for key in heading.keys(among=authors):
            index[key].append(heading)

    found = set()
    for paper_id, title, names in earlier:
        old = Heading(title, names)
        if any(map(old.resembles, {new for key in old.keys(among=authors) for new in index.get(key, ())})):
            found.add(paper_id)
    return found


@dataclass(eq=False)
class _Group:
    records: list[Record]
    has_preprint: bool
    has_article: bool
    article_dois: set[str]

    def rivals(self, other: "_Group") -> bool:
        """Whether the two are, or were published as, different articles."""
        if self.article_dois and other.article_dois:
            return self.article_dois.isdisjoint(other.article_dois) or (self.has_article and other.has_article)
        return self.has_article and other.has_article


class _Groups:
    def __init__(self, versions: dict[str, Record]) -> None:
        self._groups = {}
        for key, record in versions.items():
            doi = _doi(record.published_doi if record.is_preprint else record.doi)
            self._groups[key] = _Group([record], record.is_preprint, not record.is_preprint, {doi} if doi else set())

    def of(self, key: str) -> _Group:
        return self._groups[key]

    def join(self, a: str, b: str) -> None:
        small, large = sorted((self.of(a), self.of(b)), key=lambda group: len(group.records))
        if small is not large:
            large.records += small.records
            large.has_preprint |= small.has_preprint
            large.has_article |= small.has_article
            large.article_dois |= small.article_dois
            self._groups.update((_key(record), large) for record in small.records)

    def join_unless_rivals(self, a: str, b: str) -> bool:
        if not self.of(a).rivals(self.of(b)):
            self.join(a, b)
        return self.of(a) is self.of(b)


def _same_doi(versions: dict[str, Record]) -> Iterator[Pair]:
    first: dict[Hashable, str] = {}
    for key, record in versions.items():
        if doi := _own_doi(record):
            yield first.setdefault((doi, genre(record)), key), key


def _declared_links(versions: dict[str, Record]) -> Iterator[Pair]:
    """bioRxiv's and PubMed's links from preprint to article. PubMed links Cochrane updates in the same way."""
    by_doi = defaultdict(list)
    for key, record in versions.items():
        by_doi[_own_doi(record)].append(key)
    by_doi.pop("", None)

    def owner(doi: str | None) -> str | None:
        return min(by_doi.get(_doi(doi), ()), key=lambda key: genre(versions[key]) != "paper", default=None)

    links = [(key, owner(record.published_doi)) for key, record in versions.items() if record.published_doi]
    for key, record in versions.items():
        for notice in record.linked("update_in", "update_of"):
            for other in (f"pmid:{notice.pmid}", owner(notice.doi)):
                if other in versions and versions[other].is_preprint != record.is_preprint:
                    links.append((key, other))
    return ((a, b) for a, b in links if b and "correction" not in (genre(versions[a]), genre(versions[b])))


def _join_by_evidence(groups: _Groups, versions: dict[str, Record]) -> list[Pair]:
    """Join the best matches first, so that a sibling finds its place taken. Returns the pairs left in doubt."""
    papers = {key: Paper(record) for key, record in versions.items()}
    matches: dict[Pair, Evidence] = {}
    for a, b in sorted(_candidates(papers)):
        if groups.of(a) is not groups.of(b) and (match := compare(papers[a], papers[b])):
            matches[a, b] = match

    def is_open(a: str, b: str) -> bool:
        """An article that has its preprint takes no other, unless the title is the very same."""
        ours, theirs = groups.of(a), groups.of(b)
        second_preprint = ours.has_preprint and theirs.has_preprint
        return not (second_preprint and versions[a].is_preprint != versions[b].is_preprint)

    for pair in sorted(matches, key=lambda pair: -matches[pair].strength):
        if matches[pair].certain and (matches[pair].title == 1 or is_open(*pair)):
            groups.join_unless_rivals(*pair)
    return [
        (a, b)
        for (a, b), match in matches.items()
        if match.certain or match.title == 1 or (is_open(a, b) and not groups.of(a).rivals(groups.of(b)))
    ]


def _candidates(papers: dict[str, Paper]) -> set[Pair]:
    preprints = {key for key, paper in papers.items() if paper.record.is_preprint}
    authors = {author for key in preprints for author in papers[key].main_authors}
    index = defaultdict(list)
    for key, paper in sorted(papers.items(), key=lambda item: item[1].wording):
        for shared in paper.keys(among=authors):
            index[shared].append(key)
    return {
        (a, b)
        for keys in index.values()
        if len(keys) > 1
        for a, b in (combinations(keys, 2) if len(keys) <= _CROWD else pairwise(keys))
        if a in preprints or b in preprints
    }


def _flatten(record: Record) -> Iterator[Record]:
    yield record
    for version in record.also:
        yield from _flatten(version)


def _best_copy(copies: list[Record]) -> Record:
    """The newest and fullest of the records with one id, with what only the others know."""
    if len(copies) == 1:
        return copies[0]
    copies = sorted(copies, key=_fullness, reverse=True)
    published_doi = next((copy.published_doi for copy in copies if copy.published_doi), None)
    return copies[0].replace(published_doi=published_doi, **_labels(copies))


def _fullness(record: Record) -> tuple[int, bool, bool, int, str]:
    served = record.json_as_served()
    return record.version or 0, not record.relayed, not record.summary_only, len(served), served


def _precedence(record: Record) -> tuple[bool, bool, bool, int, str]:
    """Article before preprint; for either, the record of its own source before a stand-in; then the newest."""
    stand_in = record.server == ("pubmed" if record.is_preprint else "journal")
    return record.is_preprint, stand_in, record.withdrawn, -record.date.toordinal(), record.id


def _present(versions: list[Record], hints: set[str]) -> Record:
    lead = versions[0]
    if len(versions) == 1 and not (hints or lead.also or lead.possibly_same):
        return lead
    also = [version.replace(also=[], possibly_same=[]) for version in versions[1:]]
    return lead.replace(also=also, possibly_same=sorted(hints), **_labels(versions))


def _labels(records: list[Record]) -> dict[str, list[str]]:
    return {
        "matched_keywords": list(dict.fromkeys(word for record in records for word in record.matched_keywords)),
        "topics": list(dict.fromkeys(topic for record in records for topic in record.topics)),
    }


def _key(record: Record) -> str:
    return record.id.lower()


def _own_doi(record: Record) -> str:
    return _doi(record.doi or (record.id if record.id.startswith("10.") else None))


def _doi(doi: str | None) -> str:
    """eLife gives each version of an article a DOI, and bioRxiv and PubMed name different ones."""
    return _ELIFE_VERSION.sub(r"\1", doi.strip().lower()) if doi else ""
