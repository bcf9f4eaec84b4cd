"""bioRxiv fuses an abstract's headings to the next word (`ResultsInsulin`), which hides that word from a search."""

import re

# A heading ends in one of these. The first group is safe to look for after any full stop.
_COMMON = "background introduction objective aim purpose method result finding conclusion discussion interpretation"
_OTHER = (
    "abstract summary statement significance importance highlight motivation availability implementation funding "
    "rationale design setting participant patient subject intervention measurement measure outcome exposure "
    "limitation context contact information synopsis teaser precis premise approach location hypothesis "
    "methodology registration relevance implication impact point message question meaning perspective brief "
    "contribution paragraph picture commentary study analysis analyses source population keyword noteworthy taxon"
)
_LEADING = (
    "author authors lay plain language main key primary secondary clinical trial research article data code "
    "graphical structured supplementary short significance one single sentence material materials and of in the for &"
)


def _either_case(words: str, plural: str) -> str:
    return "|".join(f"{word}{plural}" for word in sorted(words.split(), key=len, reverse=True))


_LEAD = rf"(?:(?:[A-Z][\w-]{{0,20}}|{_either_case(_LEADING, '')}|{_either_case(_COMMON, 's?')})[,/]?[ /]){{0,5}}"
_CAPITAL = r"(?=[A-Z])"
_FUSED = re.compile(
    rf"(?:^|(?<=\n)|(?<=  )){_CAPITAL}({_LEAD}(?>(?i:{_either_case(f'{_COMMON} {_OTHER}', 's?+')})))(?=[^\s.,;:/)-])"
    rf"|(?<=[.?!)] ){_CAPITAL}((?>(?i:{_either_case(_COMMON, 's?+')})))(?=\w)"
)
_NEXT_WORD = re.compile(r"\S{1,60}")


def separate_headings(text: str) -> str:
    """Start a line with each fused heading, and put a colon after it."""
    return _FUSED.sub(_separate, text)


def _separate(match: re.Match[str]) -> str:
    heading = match[0]
    following = _NEXT_WORD.match(match.string, match.end())
    rest = following[0] if following else ""
    last_word = heading.split()[-1]
    if last_word.isupper():  # `RESULTSWe`, `METHODSDNA`; but `AIM2` and `IMPACTFUL` are words
        fused = len(last_word) > 6 or bool(re.match("[A-Z][a-z]", rest))
        fused = fused and not (rest.isalpha() and rest.isupper() and len(rest) > 1 and not last_word.endswith("S"))
    elif rest[0].islower():  # `ResultsmRNA`; but `Designing` and `Pointwise` are words
        fused = len(last_word) > 6 and bool(re.match(r"[a-z]{1,5}[A-Z\d]", rest))
    else:
        fused = rest[0] not in "'’?"
    return f"\n{heading}: " if fused else heading
