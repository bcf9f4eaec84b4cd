"""Find a topic's papers in PubMed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from digest.curation.match import Paper
from digest.curation.select import Selection
from digest.model import Window
from digest.sources.pubmed.query import topic_clause
from digest.sources.pubmed.search import Hits, Searcher
from digest.text.fold import fold
from digest.watchlist.criteria import Criteria


@dataclass
class TopicHits:
    """PubMed vouches for `sure`. It ignores capitals and lacks some phrases, so `doubtful` needs a local check."""

    topic: Criteria
    sure: list[Hits] = field(default_factory=list)
    indexed: list[Hits] = field(default_factory=list)  # sure too: given their MeSH terms within the window
    doubtful: list[Hits] = field(default_factory=list)

    @property
    def searches(self) -> list[Hits]:
        return [*self.sure, *self.indexed, *self.doubtful]

    @property
    def pmids(self) -> list[str]:
        return list(dict.fromkeys(pmid for hits in self.searches for pmid in hits.pmids))

    @property
    def errors(self) -> list[str]:
        return [error for hits in self.searches for error in hits.errors]

    def select(self, papers: Mapping[str, Paper], selection: Selection) -> None:
        """Add the hits among `papers`, which are by PMID. A summary has too little text to rule one out."""
        sure = {pmid for hits in [*self.sure, *self.indexed] for pmid in hits.pmids}
        for pmid in self.pmids:
            if paper := papers.get(pmid):
                (selection.admit if pmid in sure or paper.record.summary_only else selection.offer)(paper, self.topic)

    @property
    def warnings(self) -> list[str]:
        warnings = [warning for hits in self.searches for warning in hits.warnings]
        return list(dict.fromkeys([*warnings, *map(self._explain, self.unindexed)]))

    @property
    def unindexed(self) -> list[str]:
        return [phrase for hits in self.sure for phrase in hits.unindexed]

    def _explain(self, phrase: str) -> str:
        if not self.is_keyword(phrase):
            return f"PubMed found nothing for {phrase}: check its spelling, or use the proximity form [tiab:~0]."
        way = "its words were sought separately and checked here" if "*" in phrase else "the proximity form covers it"
        return f"{phrase} is not in PubMed's phrase index; {way}."

    def is_keyword(self, phrase: str) -> bool:
        topic = self.topic
        texts = [
            *topic.texts("keywords"),
            *topic.texts("symbols"),
            *(text for group in topic.require for text in group),
        ]
        return fold(phrase.partition("[")[0]) in map(fold, texts)


def search_topic(
    searcher: Searcher,
    topic: Criteria,
    window: Window,
    fields: Sequence[str],
    *,
    limit: int | None = None,
    follow_indexing: bool = False,
) -> TopicHits:
    """Stops at the first search that fails, so that a dead service costs one wait."""
    found = TopicHits(topic)

    def search(into: list[Hits], part: Criteria, by: Sequence[str] = fields, loose: bool = False) -> None:
        if part.terms and not found.errors:
            into.append(searcher.search(topic_clause(part, loose), window, by, limit=limit))

    plain = topic.narrowed([term for term in topic.terms if term.kind != "symbols"])
    symbols = topic.narrowed([term for term in topic.terms if term.kind == "symbols"])
    search(found.sure, plain)
    search(found.doubtful, symbols, loose=True)
    if any("*" in phrase and found.is_keyword(phrase) for phrase in found.unindexed):
        search(found.doubtful, plain, loose=True)
    if follow_indexing:
        search(
            found.indexed, plain.narrowed([t for t in plain.terms if t.needs_indexing or topic.only_types]), ["mhda"]
        )
    return found
