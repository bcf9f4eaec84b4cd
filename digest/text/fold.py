"""Text as PubMed's index sees it: no case, accents or punctuation, and Greek letters spelled out."""

import re
import unicodedata
from functools import lru_cache

GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi "
    "chi psi omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", GREEK_NAMES.split(), strict=True))
_UNDECOMPOSABLE = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "∆": "delta"}
_SPELLED = str.maketrans(GREEK | _UNDECOMPOSABLE)
_ASCII = bytes(ord(chr(c).lower()) if chr(c).isalnum() else 32 for c in range(128)) + bytes(range(128, 256))
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
WORD = re.compile(r"(?:[^\W_]++|[\u0300-\u036f\u00ad∆])++")


def fold(text: str) -> str:
    """The words of a text, one space apart."""
    return _fold_short(text) if len(text) < 300 else _fold(text)


def _fold(text: str) -> str:
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: _fold_character(match[0]), text)
    return b" ".join(text.encode().translate(_ASCII).split()).decode()


_fold_short = lru_cache(maxsize=1 << 15)(_fold)  # words, names and titles recur; abstracts would only fill memory


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if not WORD.match(character):
        return " "
    parts = unicodedata.normalize("NFKD", character).casefold().translate(_SPELLED)
    return "".join(part for part in parts if part.isalnum())


def squeeze(text: str) -> str:
    """One line, with single spaces."""
    return " ".join(text.split())
