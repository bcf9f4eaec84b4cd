"""How much a paper resembles those that the reader liked: Rocchio's method on TF-IDF vectors."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from digest.curation.vocabulary import FILLER, stems
from digest.model.record import Record

Vector = dict[str, float]

_TITLE_WEIGHT = 2
_DISLIKE_WEIGHT = 0.5  # a dislike is often for the paper rather than its subject
_BACKGROUND_WEIGHT = 0.7
_BACKGROUND_PRIOR = 100  # as if this many unrelated papers were present, since a few records are no background
_MOST_NEIGHBOURS = 40
_ROUNDS = 2
_CLEAR_RESEMBLANCE = 0.3
_ANY_NUMBER = "0"


def likeness(records: Sequence[Record], liked: Sequence[Record], disliked: Sequence[Record] = ()) -> list[float]:
    """A score from -1 to 1 for each record: higher is more like the liked papers and less like the disliked."""
    if not (liked or disliked):
        return [0.0] * len(records)
    vectors = _vectors({record.id: record for record in (*liked, *disliked, *records)}.values())
    likes, dislikes = ({record.id: vectors[record.id] for record in judged} for judged in (liked, disliked))
    unjudged = [vectors[key] for key in sorted(vectors) if key not in likes and key not in dislikes]

    taste = _mean(likes.values())
    profile = _widen(taste, unjudged, _mean(vectors.values(), prior=_BACKGROUND_PRIOR)) if likes else {}
    # Disliked papers matched the watchlist too, so only what sets them apart from the liked counts against a record.
    distaste = _sum([_mean(dislikes.values()), _scale(taste, -1)])
    distaste = {term: weight for term, weight in distaste.items() if weight > 0}
    profile = _unit(_sum([profile, _scale(distaste, -_DISLIKE_WEIGHT)]))
    return [_dot(vectors[record.id], profile) for record in records]


def closest(record: Record, liked: Sequence[Record]) -> Record | None:
    """The liked paper that this one clearly resembles, if there is one. No paper resembles itself."""
    own_ids = {version.id for version in record.versions}
    subject = _subject(record)
    similarities = [(_dot(subject, _subject(paper)), paper) for paper in liked if paper.id not in own_ids]
    similarity, paper = max(similarities, key=lambda pair: pair[0], default=(0.0, None))
    return paper if similarity >= _CLEAR_RESEMBLANCE else None


def _terms(record: Record) -> Counter[str]:
    """Numbers count as one term: which they are says nothing, but how many tells a trial from an essay."""
    words = stems(record.title) * _TITLE_WEIGHT + stems(record.abstract or "")
    return Counter([_ANY_NUMBER if word.isdigit() else word for word in words])


def _subject(record: Record) -> Vector:
    """With no collection to show which words are common, a fixed list stands in."""
    terms = _terms(record)
    return _unit({term: terms[term] for term in terms if term not in FILLER and len(term) > 1})


def _vectors(records: Iterable[Record]) -> dict[str, Vector]:
    terms = {record.id: _terms(record) for record in records}
    papers_with = Counter(term for counts in terms.values() for term in counts)
    rarity = {term: 1 + math.log((1 + len(terms)) / (1 + papers)) for term, papers in papers_with.items()}
    vectors = {}
    for key in sorted(terms):
        vector = _unit({term: math.sqrt(count) * rarity[term] for term, count in terms[key].items()})
        # A term of one paper alone counts towards its length, but can match nothing.
        vectors[key] = {term: weight for term, weight in vector.items() if papers_with[term] > 1}
    return vectors


def _widen(taste: Vector, unjudged: Sequence[Vector], background: Vector) -> Vector:
    """A few liked papers hold only part of their subject's vocabulary. Their nearest neighbours supply the rest."""
    commonplace = _scale(_dampen(background), -_BACKGROUND_WEIGHT)
    profile = _sum([_dampen(taste), commonplace])
    for _ in range(_ROUNDS):
        if neighbours := _nearest(profile, unjudged):
            profile = _sum([_dampen(_mean([taste, _mean(neighbours)])), commonplace])
    return profile


def _nearest(profile: Vector, vectors: Sequence[Vector]) -> list[Vector]:
    scores = [_dot(vector, profile) for vector in vectors]
    best = heapq.nlargest(min(_MOST_NEIGHBOURS, len(vectors) // 10), range(len(vectors)), key=scores.__getitem__)
    return [vectors[index] for index in best if scores[index] > 0]


def _dampen(vector: Vector) -> Vector:
    """Square roots, so that neither a few heavy terms nor the reader's main subject drowns the rest."""
    return {term: math.sqrt(weight) for term, weight in vector.items()}


def _scale(vector: Vector, factor: float) -> Vector:
    return {term: factor * weight for term, weight in vector.items()}


def _sum(vectors: Iterable[Vector]) -> Vector:
    total: Vector = defaultdict(float)
    for vector in vectors:
        for term, weight in vector.items():
            total[term] += weight
    return total


def _mean(vectors: Collection[Vector], prior: int = 0) -> Vector:
    return {term: weight / (len(vectors) + prior) for term, weight in _sum(vectors).items()}


def _unit(vector: Mapping[str, float]) -> Vector:
    length = math.hypot(*vector.values()) or 1.0
    return {term: weight / length for term, weight in vector.items()}


def _dot(short: Vector, long: Vector) -> float:
    return sum([weight * long.get(term, 0.0) for term, weight in short.items()], 0.0)
