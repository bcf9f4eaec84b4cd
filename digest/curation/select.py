"""Sort papers into topics, and count what `exclude` removes."""

from dataclasses import dataclass, field

from digest.curation.match import Paper, excluding_term, judge, labels, matching_terms
from digest.model import Record
from digest.watchlist.criteria import Criteria, Term


@dataclass
class Selection:
    kept: dict[str, Record] = field(default_factory=dict)
    _excluded: set[str] = field(default_factory=set)

    @property
    def excluded(self) -> int:
        """A paper that another topic kept was not removed."""
        return len(self._excluded - self.kept.keys())

    def offer(self, paper: Paper, topic: Criteria) -> None:
        """Keep the paper if it matches."""
        verdict = judge(paper, topic)
        if verdict.accepted:
            self._keep(paper, topic, verdict.terms)
        elif verdict.excluded:
            self._excluded.add(paper.record.id)

    def admit(self, paper: Paper, topic: Criteria) -> None:
        """Keep a hit of PubMed's, which also searches text that we do not see."""
        if excluding_term(paper, topic):
            self._excluded.add(paper.record.id)
        else:
            self._keep(paper, topic, matching_terms(paper, topic))

    def _keep(self, paper: Paper, topic: Criteria, terms: list[Term]) -> None:
        record = self.kept.get(paper.record.id, paper.record)
        self.kept[record.id] = record.replace(
            topics=list(dict.fromkeys(filter(None, [*record.topics, topic.name]))),
            matched_keywords=list(dict.fromkeys([*record.matched_keywords, *labels(paper, terms)])),
        )
