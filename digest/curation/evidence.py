"""Whether two records are one paper, judged by title, authors, abstract and dates."""

import datetime as dt
import math
from collections.abc import Hashable, Sequence, Set
from functools import cached_property, lru_cache
from itertools import combinations, product

from digest.curation.titles import Genre, Title, genre
from digest.curation.vocabulary import FILLER, stems
from digest.model.record import Record
from digest.text.fold import fold
from digest.text.names import split_name

_YEAR = dt.timedelta(days=365)
_DATE_SLACK = {"day": dt.timedelta(0), "month": dt.timedelta(days=31), "year": _YEAR}
_FEWEST_TITLE_WORDS = 3  # "Editorial" or "Case report" names no paper
_FEWEST_ABSTRACT_WORDS = 10  # nor does "No abstract available"


class Heading:
    """The title and authors of a paper, which is all that the history keeps at hand."""

    def __init__(self, title: str, authors: Sequence[str]) -> None:
        self._title, self._authors = title, authors
        self.wording = fold(title)
        self.main_authors = {_name(author) for author in (*authors[:2], *authors[-1:])}

    @cached_property
    def title(self) -> Title:
        return _title(self._title)

    @cached_property
    def team(self) -> frozenset[str]:
        return frozenset(self._people)

    @property
    def first_author(self) -> str | None:
        return self._people[0] if self._people else None

    @cached_property
    def _people(self) -> list[str]:
        """Journals add, move and rename a consortium, so it counts only where it stands alone."""
        names = [_name(author) for author in self._authors]
        return [name for name in names if "," in name] or names

    def keys(self, among: Set[str]) -> list[Hashable]:
        """Papers are compared only if they share a key: the title, two main authors, or one and a title word."""
        if not (authors := self.main_authors & among):
            return [self.wording]
        return [self.wording, *combinations(sorted(authors), 2), *product(authors, self.title.words)]

    def resembles(self, other: "Heading") -> bool:
        """The least that any match needs."""
        title, team = _overlap(self.title.words, other.title.words), _overlap(self.team, other.team)
        if self.wording == other.wording:
            return team > 0 or len(self.title.words) >= _FEWEST_TITLE_WORDS
        return title + team >= (1 if len(self.team & other.team) < 3 else 0.8)


class Paper(Heading):
    def __init__(self, record: Record) -> None:
        super().__init__(record.title, record.authors)
        self.record = record

    @cached_property
    def genre(self) -> Genre:
        return genre(self.record)

    @cached_property
    def abstract(self) -> frozenset[str]:
        """Empty if it says nothing: a withdrawal replaces the abstract with a form letter."""
        withdrawn = self.record.withdrawn or self.wording.startswith("withdrawn ")
        words = _abstract_words("" if withdrawn else self.record.abstract or "")
        return words if len(words) >= _FEWEST_ABSTRACT_WORDS else frozenset()


class Evidence:
    """For a preprint and another record. `title`, `team` and `abstract` are shares in common, from 0 to 1."""

    def __init__(self, a: Paper, b: Paper) -> None:
        self._a, self._b = a, b
        self._only_a, self._only_b = a.title.words_missing_from(b.title), b.title.words_missing_from(a.title)
        self._same_first_author = a.first_author is not None and a.first_author == b.first_author
        self._shared_authors = len(a.team & b.team)
        self._telling_titles = min(len(a.title.words), len(b.title.words)) >= _FEWEST_TITLE_WORDS
        self._two_preprints = a.record.is_preprint and b.record.is_preprint
        self.title = math.sqrt(_share_kept(a.title.words, self._only_a) * _share_kept(b.title.words, self._only_b))
        self.team = _overlap(a.team, b.team)

    @cached_property
    def abstract(self) -> float | None:
        return _overlap(self._a.abstract, self._b.abstract) if self._a.abstract and self._b.abstract else None

    @property
    def strength(self) -> float:
        return self.title + self.team + (self.title if self.abstract is None else self.abstract)

    @cached_property
    def certain(self) -> bool:
        return (self._near_title() if self._two_preprints else self._fits()) and not self._objection

    @property
    def possible(self) -> bool:
        if self._two_preprints:
            return (self._near_title() or self._same_abstract()) and not self._objection
        same_lab = self._same_first_author and self.team >= 0.7 and (self._shared_authors > 2 or self.title >= 0.4)
        similar = self.title >= 0.9 or (self.title >= 0.7 and self.team >= 0.5)
        return self._fits() or ((similar or (same_lab and self._abstracts_allow(0.3))) and not self._objection)

    def _fits(self) -> bool:
        return self._near_title() or self._reworded_title() or self._same_abstract()

    def _near_title(self) -> bool:
        if not (self._telling_titles and self.title >= 0.9 and self._shared_authors and self._abstracts_allow(0.3)):
            return False
        # Wang Y writes thousands of papers a year, so a single name in common between two teams may be chance.
        by_chance = self._shared_authors == 1 and min(len(self._a.team), len(self._b.team)) >= 3
        return self.team > 0.5 or (self._same_first_author and not by_chance) or (self.abstract or 0) >= 0.6

    def _reworded_title(self) -> bool:
        """The more the title changed, the less the authors may have."""
        if not self._same_first_author:
            fits = self.title >= 0.8 and self.team >= 0.8
        elif self.team >= 0.9 and self._shared_authors >= 5:
            fits = self.title >= 0.5 or not (self._only_a and self._only_b)
        else:
            fits = self.title >= 0.7 and self.team >= 0.5 and (self._shared_authors > 1 or self.team == 1)
        return fits and self._telling_titles and self._abstracts_allow(0.4)

    def _same_abstract(self) -> bool:
        return self.team >= 0.5 and (self.abstract or 0) >= 0.6

    def _abstracts_allow(self, least: float) -> bool:
        return self.abstract is None or self.abstract >= least

    @cached_property
    def _objection(self) -> bool:
        a, b = self._a, self._b
        return (
            a.title.contradicts(b.title)
            or self._subject_swapped()
            or _is_comment(a.record) != _is_comment(b.record)
            or not _in_time(a.record, b.record)
        )

    def _subject_swapped(self) -> bool:
        """Papers of one series share all but the drug, gene or disease that each is about."""
        only_a, only_b = self._only_a - FILLER, self._only_b - FILLER
        a, b = self._a.abstract, self._b.abstract
        if a and b:
            return bool(only_a & (a - b) and only_b & (b - a))
        one_for_one = len(self._only_a) == len(self._only_b) == 1
        return one_for_one and bool(only_a - b and only_b - a)


def compare(a: Paper, b: Paper) -> Evidence | None:
    """None if the two are plainly different papers."""
    if a.resembles(b) and a.genre == b.genre and (evidence := Evidence(a, b)).possible:
        return evidence
    return None


# A department's watchlists ask about the same papers.
_title = lru_cache(maxsize=4096)(Title)


@lru_cache(maxsize=1024)
def _abstract_words(abstract: str) -> frozenset[str]:
    return frozenset(stems(abstract))


def _is_comment(record: Record) -> bool:
    return "Comment" in record.publication_types or bool(record.linked("comment_on"))


def _in_time(a: Record, b: Record) -> bool:
    """An article follows its preprint, though a preprint is at times posted or revised late."""
    if a.is_preprint and b.is_preprint:
        return True
    preprint, article = (a, b) if a.is_preprint else (b, a)
    wait = article.date - (preprint.first_posted or preprint.date)
    return -_YEAR - _DATE_SLACK[article.date_precision] <= wait <= 5 * _YEAR


def _overlap(a: Set[str], b: Set[str]) -> float:
    return len(a & b) / math.sqrt(len(a) * len(b)) if a and b else 0.0


def _share_kept(words: Set[str], lost: Set[str]) -> float:
    return 1 - len(lost) / len(words) if words else 0.0


@lru_cache(maxsize=1 << 16)
def _name(author: str) -> str:
    """What survives between versions: `de Müller-Lyer FC` and `Lyer F` are one person, as are Nörz and Noerz."""
    family, initials, _ = split_name(author)
    if not initials:
        return fold(family)
    surname = fold(family).rpartition(" ")[2].replace("ae", "a").replace("oe", "o").replace("ue", "u")
    return f"{surname},{initials[0]}"
