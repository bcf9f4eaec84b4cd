"""bioRxiv fuses an abstract's headings to the next word (`ResultsInsulin`), which hides that word from a search."""

import re

_COMMON = "background introduction objectives aims purpose methods results findings conclusions discussion"
_OTHER = (
    "abstract analyses analysis approach availability backgrounds brief commentary contact context contributions "
    "description design exposures funding highlights hypothesis impact implementation implications importance "
    "information interpretation interventions keywords limitations location meaning measurements measures messages "
    "methodology motivation noteworthy number outcomes paragraph participants patients perspective picture points "
    "population precis premise questions rationale registration relevance sentence settings significance sources "
    "statement study subjects summary synopsis taxon teaser"
)


def _any_of(words: str) -> str:
    """Each word, with or without its final s, as typed in a sentence or in capitals."""
    forms = {form for word in words.split() for form in (word, word.removesuffix("s"))}
    ordinary = (f"[{form[0].upper()}{form[0]}]{form[1:]}" for form in sorted(forms, key=len, reverse=True))
    capitals = (f"{form.upper()}(?![a-z])" for form in sorted(forms, key=len, reverse=True))
    return "|".join([*ordinary, *capitals])


_LAST_WORD = re.compile(_any_of(f"{_COMMON} {_OTHER}"))
_SMALL_WORDS = {"and", "of", "in", "the", "for", "or", "a", "&"}
_OPENER = re.compile(r"(?<=[a-z]{4})(?:We|The|This|These|Our)$")
_AFTER_A_SENTENCE = re.compile(rf"(?<=[.?!)]) (?=[A-Z])(?=(?>{_any_of(_COMMON)})[A-Z])")
_LONGEST_HEADING = 7


def separate_headings(text: str) -> str:
    """Start a line with each fused heading, and put a colon after it."""
    paragraphs = re.split(r"(\n|(?<=[.?!)])  +)", _AFTER_A_SENTENCE.sub("\n", text))
    return "".join(map(_separate, paragraphs))


def _separate(paragraph: str) -> str:
    if not paragraph.lstrip()[:1].isupper():
        return paragraph
    in_a_sentence = False
    for word in list(re.finditer(r"[^\s/]+", paragraph[:120]))[:_LONGEST_HEADING]:
        if cut := _fusion(word[0], in_a_sentence):
            return f"\n{paragraph[: word.start() + cut]}: {paragraph[word.start() + cut :]}"
        if word[0][-1] in ".:;?":
            break
        in_a_sentence |= word[0].islower() and word[0] not in _SMALL_WORDS and not _LAST_WORD.fullmatch(word[0])
    return paragraph


def _fusion(word: str, in_a_sentence: bool) -> int:
    """How many of the word's letters end a heading, if any."""
    if opener := _OPENER.search(word):
        return opener.start()
    if not (ending := _LAST_WORD.match(word)) or not (rest := word[ending.end() :]):
        return 0
    is_long = ending.end() > 6
    if in_a_sentence and word[0].isupper():  # "We present DesignKit"
        fused = False
    elif ending[0].isupper():  # `AIMSWe` and `METHODSDNA`, but not `AIM2` or `METHODOLOGICAL`
        fused = bool(re.match("[A-Z][a-z]", rest)) or (is_long and rest[0].isalnum() and _stands_alone(ending[0], rest))
    elif rest[0].islower():  # `ResultsmRNA`, but not `Designing`
        fused = is_long and bool(re.match(r"[a-z]{1,5}[A-Z\d]", rest))
    else:
        fused = rest[0].isalnum() or rest[0] in '•"“'
    return ending.end() if fused else 0


def _stands_alone(heading: str, rest: str) -> bool:
    return heading.endswith("S") or len(rest) == 1 or not rest.isalpha()
