"""Order papers by the evidence for them and by likeness to the reader's choices. Nothing is hidden."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from digest.curation.likeness import closest, likeness
from digest.curation.match import Paper
from digest.model import Record
from digest.text.fold import fold
from digest.text.names import Name
from digest.watchlist.phrase import LONGEST, phrase

EXPLAINED_BY_LIKENESS = 15  # only the best places are worth the comparison
_STRONG_TYPES = {
    "Practice Guideline": "a guideline",
    "Meta-Analysis": "a meta-analysis",
    "Network Meta-Analysis": "a meta-analysis",
    "Systematic Review": "a systematic review",
    "Randomized Controlled Trial": "a randomised trial",
    "Clinical Trial, Phase III": "a phase 3 trial",
}
_SLIGHT_TYPES = {"Comment", "Editorial", "Letter", "News", "Published Erratum", "Retraction Notice", "Case Reports"}


def rank(
    records: Sequence[Record],
    liked: Sequence[Record] = (),
    disliked: Sequence[Record] = (),
    *,
    authors: Sequence[Name] = (),
    weights: Mapping[str, float] | None = None,
) -> list[Record]:
    """Best first, each with its `reasons`. The terms are each record's `matched_keywords`."""
    holders = Counter(term for record in records for term in record.matched_keywords)
    rarity = {term: math.log(1 + len(records) / count) / math.log(1 + len(records)) for term, count in holders.items()}
    evidence = [_evidence(Paper(record), rarity, authors) for record in records]
    alike = likeness(records, liked, disliked)
    most_evidence = max((score for score, _ in evidence), default=1)
    most_alike = max([0.1, *map(abs, alike)])  # the floor keeps faint likeness from being blown up

    def place(n: int) -> tuple[bool, float]:
        record = records[n]
        weight = max(((weights or {}).get(topic, 1) for topic in record.topics), default=1)
        score = weight * evidence[n][0] / most_evidence + 2 * alike[n] / most_alike
        return record.is_retracted or record.withdrawn, -score

    ranked: list[Record] = []
    for n in sorted(range(len(records)), key=place):
        model = closest(records[n], liked) if liked and len(ranked) < EXPLAINED_BY_LIKENESS else None
        like = [f"like a paper you liked, “{model.title.rstrip('.')}”"] if model else []
        ranked.append(records[n].replace(reasons=[*evidence[n][1], *like]))
    return ranked


def _evidence(paper: Paper, rarity: Mapping[str, float], authors: Sequence[Name]) -> tuple[float, list[str]]:
    score, in_title, in_text = 1.0, [], []
    for term in paper.record.matched_keywords:
        if len(term) > LONGEST or not fold(term):
            continue
        mentions, is_in_title = phrase(term).count_in(paper.text), phrase(term).found_in(paper.title)
        score += (1 + rarity[term]) * (is_in_title + mentions / (mentions + 3))
        if is_in_title:
            in_title.append(f"“{term}”")
        elif mentions > 1:
            in_text.append(f"“{term}” {mentions} times")
    reasons = [f"{' and '.join(in_title[:3])} in the title"] if in_title else []
    reasons += in_text[:2]
    if watched := [str(name) for wanted in authors for name in paper.authors if wanted.covers(name)]:
        score += 2.5
        reasons.append(f"by {' and '.join(watched[:3])}")
    types = paper.record.publication_types
    if strong := next((label for kind, label in _STRONG_TYPES.items() if kind in types), None):
        score += 0.5
        reasons.append(strong)
    return score * (0.6 if _SLIGHT_TYPES.intersection(types) else 1), reasons
