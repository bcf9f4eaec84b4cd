"""An author as people type one: `Jane Smith`, `Smith, J.` and `Smith J` are the same."""

import re
from functools import lru_cache

from digest.errors import UsageError
from digest.text.fold import fold
from digest.text.names import Name, initials_of

_GROUP = re.compile(
    r"(?i)\b(group|consortium|network|collaborat\w+|investigators|committee|initiative|project|team|society|study)\b"
)
_PARTICLES = {"van", "von", "der", "den", "de", "del", "della", "di", "da", "dos", "du", "la", "le", "al", "el", "ter"}
_DECORATION = re.compile(r"^(?:(?:Dr|Prof|Professor)\.? )+|,? (?:Jr|Sr|PhD|Ph\.D|3rd|et al)\.?$")


@lru_cache(maxsize=4096)
def author(text: str) -> Name:
    if _GROUP.search(text):
        return Name(text)
    if not fold(text) or re.search(r"[\d@*]", text):
        raise UsageError(f"{text!r} is not a name. For an ORCID or a wildcard use `query:`, with [auid] or [au].")
    family, comma, given = (part.strip() for part in _DECORATION.sub("", text).partition(","))
    words = family.split()
    if not comma and re.fullmatch(r"(?:[^\W\d]\.[ -]?)+|[A-Z]{1,2}", text):
        raise UsageError(f'{text!r} is only initials. Within [ ], write `Smith J`, or quote it: "Smith, J.".')
    names_two = comma and ("," in given or (len(words) > 1 and _are_initials(words[-1]) and given))
    names_two = names_two or (len(words) > 1 and len(_spelled_out(given.split())) > 1 and words[0] not in _PARTICLES)
    if names_two or not words or re.search(r";| and | & ", text):
        raise UsageError(f"{text!r} looks like more than one author. Give each a line of its own, like `- Smith J`.")
    if not given:
        family, given = _split(words, text)
    return Name(family, initials_of(given)[:2])  # PubMed indexes two initials at most


def _split(words: list[str], text: str) -> tuple[str, str]:
    spelled_out = _spelled_out(words)
    if len(words) == 1:
        return words[0], ""
    if _are_initials(words[-1]) and not (_are_initials(words[0]) and "." in words[0]):
        cut = words.index(spelled_out[-1]) + 1 if spelled_out else 1
        return " ".join(words[:cut]), " ".join(words[cut:])
    if (text.islower() and len(words[-1]) == 2) or (text.isupper() and not _are_initials(words[0])):
        raise UsageError(f"In {text!r} it is unclear which part is the family name. Write it like `Smith, JA`.")
    cut = next((place for place, word in enumerate(words) if word in _PARTICLES), len(words) - 1)
    return " ".join(words[cut:]), " ".join(words[:cut])


def _spelled_out(words: list[str]) -> list[str]:
    return [word for word in words if not _are_initials(word)]


def _are_initials(word: str) -> bool:
    letters = re.sub(r"[.-]", "", word)
    return len(letters) == 1 or (letters.isupper() and len(letters) <= 3)
