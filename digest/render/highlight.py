"""Find where a record's matched terms stand in its original text."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from digest.model import Record
from digest.text.fold import WORD, fold
from digest.watchlist.phrase import LONGEST, phrase, symbol


def pieces(text: str, record: Record) -> Iterator[tuple[str, bool]]:
    """The text in order, each piece with whether it is a match."""
    position = 0
    for start, end in sorted(_spans(text, record)):
        if end > position:
            yield text[position : max(start, position)], False
            yield text[max(start, position) : end], True
            position = end
    yield text[position:], False


def _spans(text: str, record: Record) -> Iterator[tuple[int, int]]:
    folded = f" {fold(text)} "
    terms = [t for t in record.matched_keywords if len(t) <= LONGEST and fold(t) and phrase(t).found_in(folded)]
    if not terms:
        return
    words = [(match.span(), word) for match in WORD.finditer(text) if (word := fold(match[0]))]
    starts = list(accumulate((len(word) + 1 for _, word in words), initial=0))
    folded = f" {' '.join(word for _, word in words)} "
    for term in terms:
        # A short name in capitals is marked only as typed, or MET would light up every "met".
        if term.isupper() and len(term) <= 4 and symbol(term).search(f"{record.title} {record.abstract}"):
            yield from (match.span() for match in symbol(term).finditer(text))
            continue
        for match in phrase(term).pattern.finditer(folded):
            first, last = bisect_right(starts, match.start()) - 1, bisect_right(starts, match.end() - 1) - 1
            yield words[first][0][0], words[last][0][1]
