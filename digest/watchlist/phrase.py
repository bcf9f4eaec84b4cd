"""A keyword as a sequence of folded words, found in text as PubMed would find it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from digest.errors import UsageError
from digest.text.fold import WORD, fold

WILDCARD_LEAD = 4  # PubMed reads an earlier `*` as a space
LONGEST = 200
_WORD_OR_WILDCARD = re.compile(rf"(?:{WORD.pattern}|\*)+")
# The words that PubMed ignores when they stand alone: the ones a reader might mean as a term, and the commonest.
_STOP_WORDS = (
    "a about all also among an and any are as at be been between both but by can did do does due during each for from "
    "had has have how i if in into is it its kg km made make may mg ml mm most no nor of on or our overall pmid so "
    "some such than that the their them then there these they this those through to upon use used using was we were "
    "what when which while with within without"
)
STOP_WORDS = frozenset(_STOP_WORDS.split())


@dataclass(frozen=True)
class Phrase:
    """Its methods take folded text with a space at each end."""

    text: str
    words: tuple[str, ...]

    @property
    def has_wildcard(self) -> bool:
        return any("*" in word for word in self.words)

    def found_in(self, folded: str) -> bool:
        return self.fixed_start in folded and self.pattern.search(folded) is not None

    def count_in(self, folded: str) -> int:
        return len(self.pattern.findall(folded)) if self.fixed_start in folded else 0

    def near_in(self, folded: str, gap: int) -> bool:
        """All the words, in any order, with at most `gap` others among them."""
        if not all(f" {word} " in folded for word in self.words):
            return False
        words, span = folded.split(), len(self.words) + gap
        nearby = (words[place : place + span] for place, word in enumerate(words) if word in self.words)
        return any(all(near.count(word) >= self.words.count(word) for word in self.words) for near in nearby)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(" " + " ".join(map(_word_pattern, self.words)) + "(?= )")

    @cached_property
    def fixed_start(self) -> str:
        return f" {' '.join(self.words)} ".partition("*")[0]


@lru_cache(maxsize=8192)
def phrase(text: str) -> Phrase:
    if len(text) > LONGEST:
        raise UsageError(f"A term can have at most {LONGEST} characters; {text[:30]!r}… has {len(text):,}.")
    words = _words(text.replace("*", " ") if has_short_wildcard(text) else text)
    if not words:
        raise UsageError(f"{text!r} has no letters or digits to search for.")
    return Phrase(text, words)


def has_short_wildcard(text: str) -> bool:
    return 0 <= " ".join(_words(text)).find("*") < WILDCARD_LEAD


@lru_cache(maxsize=1024)
def symbol(text: str) -> re.Pattern[str]:
    """A name that counts only with its own capitals, sought in unfolded text."""
    words = (re.escape(word).replace(r"\*", r"[^\W_]*+") for word in _WORD_OR_WILDCARD.findall(text))
    return re.compile(r"(?<![^\W_])" + r"[\W_]+".join(words) + r"(?![^\W_])")


def _words(text: str) -> tuple[str, ...]:
    words = ("*".join(map(fold, word.split("*"))) for word in _WORD_OR_WILDCARD.findall(text))
    return tuple(word for word in words if word.strip("*"))


def _word_pattern(word: str) -> str:
    first, *rest = map(re.escape, word.split("*"))
    # Atomic groups keep a word with many wildcards from backtracking.
    return first + "".join(f"(?>[^ ]*?{piece})" for piece in rest[:-1]) + "".join(f"[^ ]*{last}" for last in rest[-1:])
