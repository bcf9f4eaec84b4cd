"""Find the quotations in a draft, and check them against a source."""

import html
import re
import unicodedata
from collections.abc import Iterator

from digest.text.fold import squeeze

LONGEST_OMISSION = 400  # characters; with no limit, an ellipsis could build any sentence from a long article
_IN_SINGLE_MARKS = re.compile(r"(?<![^\W_])['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,600}+['’]")
_OMISSION = re.compile(r"\[?(?:\.\s?\.\s?\.|…)\]?")
_EXPONENT = re.compile(r"(?<=\d)(?=[⁻⁺]?[⁰¹²³⁴-⁹])(?<![⁰¹²³⁴-⁹])")
_PLAIN = str.maketrans("–—−‐‑", "-----", "\"'“”„‘’«»*\\\u00ad")


def quotations(paragraph: str) -> Iterator[tuple[int, int]]:
    """Where each one's text lies. Up to two words are a term, not a quotation, unless they hold a figure."""
    singles = ((match.start() + 1, match.end() - 1) for match in _IN_SINGLE_MARKS.finditer(paragraph))
    for start, end in [*_in_double_marks(paragraph), *singles]:
        if len(paragraph[start:end].split()) > 2 or re.search(r"(?<![\w-])\d", paragraph[start:end]):
            yield start, end


def _in_double_marks(text: str) -> Iterator[tuple[int, int]]:
    """The outermost spans, whatever the style of the marks. One that lacks a mark runs on from another paragraph."""
    opened: list[int] = []
    done = 0
    for mark in re.finditer('["“”„«»]', text):
        place = mark.start()
        before, after = text[place - 1 : place] or " ", text[place + 1 : place + 2] or " "
        if opened and text[opened[-1]] == "„":
            opens = False
        elif mark[0] == '"':
            opens = not after.isspace() and (
                before.isspace() or not (opened or (before.isascii() and before.isalnum()))
            )
        else:
            opens = mark[0] in "“„«"
        if opens:
            opened.append(place)
        elif len(opened) > 1:
            opened.pop()
        elif opened or not before.isdigit():  # after a digit, a lone mark means inches
            yield opened.pop() + 1 if opened else done, place
            done = place + 1
    if opened:
        yield opened[0] + 1, len(text)


def occurs(quotation: str, source: str) -> bool:
    """Word for word and sign for sign, apart from case, typography, and omissions marked with an ellipsis."""
    parts = (_plain(part).strip(" .,;:") for part in _OMISSION.split(re.sub(r"\[(\w)\]", r"\1", quotation)))
    text, ends = _plain(source), None
    for part in filter(None, parts):
        # The guards keep "5%" from matching within "1.5%" or "-5%", and "significant" within "non-significant".
        sign = r"(?<![-<>≤≥])" if part[0].isdigit() else r"(?<!non-)"
        found = re.finditer(rf"(?<!\w)(?<!\d[.,]){sign}{re.escape(part)}(?![\w^]|[.,]\d)", text)
        ends = [m.end() for m in found if ends is None or any(0 <= m.start() - e <= LONGEST_OMISSION for e in ends)]
    return ends != []


def _plain(text: str) -> str:
    """10⁵ must not become 105."""
    return squeeze(unicodedata.normalize("NFKC", _EXPONENT.sub("^", html.unescape(text))).translate(_PLAIN).casefold())
