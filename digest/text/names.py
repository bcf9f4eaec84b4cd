"""Author names, which records give as PubMed does: `Smith JA`, or a group's name."""

import re
from functools import lru_cache
from typing import NamedTuple

from digest.text.fold import fold

_SUFFIX = re.compile(r" (Jr|Sr|2nd|3rd|[4-9]th|II|III|IV)\.?$")


class Name(NamedTuple):
    """A group, or a person with one name, has no initials."""

    family: str
    initials: str = ""
    suffix: str = ""

    def covers(self, other: "Name") -> bool:
        """As in PubMed, `Smith J` also finds Smith JA."""
        return fold(self.family) == fold(other.family) and fold(other.initials).startswith(fold(self.initials))

    def __str__(self) -> str:
        return " ".join(filter(None, self))


def split_name(author: str) -> Name:
    suffix = _SUFFIX.search(author)
    if suffix and (name := split_name(author[: suffix.start()])).initials:
        return name._replace(suffix=suffix[1])
    family, _, initials = author.rpartition(" ")
    is_person = family and initials.isalpha() and initials.isupper() and len(initials) <= 5
    return Name(family, initials) if is_person else Name(author)


@lru_cache(maxsize=4096)
def initials_of(given_names: str) -> str:
    """`H.-J.`, `Hui-Ju` and `HJ` all give HJ."""
    parts = re.findall(r"[^\W\d_]+", given_names)
    return "".join(part if part.isupper() and len(part) <= 3 else part[0].upper() for part in parts)
