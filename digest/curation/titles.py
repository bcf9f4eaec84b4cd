"""What a title says, and where two titles that look alike say different things."""

import re
from collections import Counter
from itertools import chain, pairwise
from typing import Literal

from rapidfuzz.distance import Hamming

from digest.curation.vocabulary import STOP_WORDS, stem
from digest.model.record import Record
from digest.text.fold import fold

Genre = Literal["paper", "reply", "correction"]

_CORRECTION_TYPES = {"Published Erratum", "Retraction of Publication", "Retraction Notice", "Expression of Concern"}
# "Correction of anaemia" and "Response to therapy" open ordinary papers, so those words need punctuation after them.
_CORRECTION = re.compile(
    r"^\W*(?:(?:authors?|publishers?|editorial|notice of|statement of)\W+)?"
    r"(?:errat(?:um|a)\b|corrigend|addendum|expression of concern"
    r"|(?:correction|retraction)(?: note| notice)?(?: to\b|(?: for| of)?\s*(?:[:.\"“‘'–—]|$)))"
    r"|(?:[:.(\[–—]| -)\s*(?:erratum|corrigendum|correction|retraction)\W*$",
    re.I,
)
_REPLY = re.compile(
    r"^\W*(?:(?:the |in |an? )?(?:authors?\W*s? )?(?:repl(?:y|ies)|rebuttal|comment(?:s|ary)? on)\b"
    r"|in response to|letter (?:to|by|regarding)\b|matters arising|authors?\W*s? response"
    r"|(?:re|response|comment|commentary|editorial)(?: to| on)?\s*[:\"“‘']"
    r"|response to (?:(?:the )?letter|comment|\S+ et al))"
    r"|[:.(\[–—-]\s*(?:in |an? |authors?\W*s? )?(?:(?:response|comment|commentary)\W*$|reply\b)",
    re.I,
)
_TRIMMINGS = re.compile(r"^(?:retracted(?: article)?|withdrawn|short communication|brief report)\s*:|</?\w+>", re.I)
# The virus and its disease were renamed while thousands of preprints were under review.
_COVID = re.compile(
    r"\b(?:(?:2019 )?(?:novel|new) corona ?virus(?: disease)?(?: 2019)?|corona ?virus disease(?: 2019| 19)?"
    r"|2019 ?ncov|covid ?(?:20)?19|sars ?cov ?2|severe acute respiratory syndrome coronavirus 2)\b"
)
_LETTER_A = re.compile(r"\b(\w+) A\b")
_TOKEN = re.compile(r"\d+|\bi{1,3}(?=[ab]\b)|[^\d ]+")  # `IL6` as `IL-6`, and `IIb` as `2b`
_PHASE = re.compile(r"\bphase((?: \d\b)+(?: b\b)?)")
_PART = re.compile(r"\bpart (\d+|aa|[b-d])\b")
_SPELLED_NUMBERS = (
    "i ii iii iv v vi vii viii ix",
    "one two three four five six seven eight nine ten",
    "first second third fourth fifth",
)
_NUMBERS = {word: str(number) for series in _SPELLED_NUMBERS for number, word in enumerate(series.split(), 1)}

# Studies of one design are told apart by one such word. Slashes join the names of one thing.
_ALTERNATIVES = (
    """human mouse/mice/murine rat zebrafish drosophila/fly/flies elegans yeast/cerevisiae arabidopsis rice maize
    wheat pig/porcine/swine cattle/cow/bovine sheep/ovine dog/canine cat/feline horse/equine chicken rabbit hamster
    ferret macaque/monkey/primate xenopus""",
    """africa/african asia/asian europe/european usa/us/america/american uk/kingdom/britain/british/england
    argentina australia bangladesh belgium brazil canada/canadian chile china/chinese colombia denmark/danish egypt
    ethiopia finland/finnish france/french germany ghana greece india/indian indonesia iran ireland israel italy/italian
    japan/japanese kenya korea/korean malawi malaysia mexico/mexican nepal netherlands/dutch nigeria norway/norwegian
    pakistan peru poland portugal russia scotland singapore spain/spanish sweden/swedish switzerland/swiss taiwan
    tanzania thailand turkey uganda vietnam wales zambia""",
    "men/male/boy women/female/girl",
    "infant/neonate/neonatal/newborn child/children/childhood/pediatric adolescent adult/elderly",
    "vitro vivo silico",
    "alpha beta gamma delta omicron",
    "aa b c d e k t x y",
    "high/higher low/lower",
    "increase decrease",
    "acute chronic",
    "epidemic/pandemic/outbreak endemic",
)
_SYNONYMS = [(kind, names.split("/")) for kind, listing in enumerate(_ALTERNATIVES) for names in listing.split()]
_USUAL_FORM = _NUMBERS | {name + s: names[0] for _, names in _SYNONYMS for name in names[1:] for s in ("", "s")}
_KINDS = {stem(names[0]): kind for kind, names in _SYNONYMS}
# A word that makes another paper of a title when it is added.
_SEQUELS = {stem(word) for word in ("protocol", "rationale", "revisited", "reanalysis", "update")}


def genre(record: Record) -> Genre:
    """Corrections and replies borrow the title, and at times the DOI, of the paper that they are about."""
    if (
        _CORRECTION_TYPES.intersection(record.publication_types)
        or record.linked("erratum_for", "retraction_of", "concern_for")
        or _CORRECTION.search(record.title)
    ):
        return "correction"
    return "reply" if _REPLY.search(record.title) else "paper"


class Title:
    def __init__(self, text: str) -> None:
        folded = _COVID.sub("covid", fold(_LETTER_A.sub(_keep_letter, _TRIMMINGS.sub("", text.replace("U.S.", "US ")))))
        self._tokens = [_USUAL_FORM.get(token, token) for token in _TOKEN.findall(folded)]
        self.words = frozenset([stem(token) for token in self._tokens if token not in STOP_WORDS])

    def contradicts(self, other: "Title") -> bool:
        """Whether the titles name different numbers, organisms, places or the like, or one is a sequel."""
        ours, theirs = self.words_missing_from(other), other.words_missing_from(self)
        our_kinds, their_kinds = ({_KINDS[word] for word in words if word in _KINDS} for words in (ours, theirs))
        our_numbers, their_numbers = (Counter(filter(str.isdigit, title._tokens)) for title in (self, other))
        phases = self._find(_PHASE), other._find(_PHASE)
        return bool(
            our_kinds & their_kinds
            or (our_numbers - their_numbers and their_numbers - our_numbers)
            or (all(phases) and phases[0] != phases[1])
            or self._find(_PART) != other._find(_PART)
            or _SEQUELS & (ours | theirs)
        )

    def words_missing_from(self, other: "Title") -> frozenset[str]:
        """Forgives a hyphen (`co-expression`, `coexpression`) and a respelling."""
        ours, theirs = self.words - other.words, other.words - self.words
        if not (ours and theirs):
            return ours
        forgiven = {word for word in ours if any(_respelled(word, their) for their in theirs)}
        for left, right in chain(self._split_words(other), other._split_words(self)):
            forgiven |= {stem(left), stem(right), stem(left + right)}
        return ours - forgiven

    def _find(self, pattern: re.Pattern[str]) -> list[str]:
        return pattern.findall(" ".join(self._tokens))

    def _split_words(self, other: "Title") -> list[tuple[str, str]]:
        return [(a, b) for a, b in pairwise(self._tokens) if (a + b).isalpha() and a + b in other._tokens]


def _keep_letter(match: re.Match[str]) -> str:
    """The A of `vitamin A` is a name, not a stop word."""
    return match[0] if match[1].lower() in STOP_WORDS else f"{match[1]} aa"


def _respelled(a: str, b: str) -> bool:
    """A slip of one letter, or another ending. Short words are often symbols, where each letter counts."""
    if min(len(a), len(b)) < 4 or not (a + b).isalpha() or a in _KINDS or b in _KINDS:
        return False
    return a.startswith(b) or b.startswith(a) or (len(a) == len(b) > 5 and a[0] == b[0] and Hamming.distance(a, b) == 1)
