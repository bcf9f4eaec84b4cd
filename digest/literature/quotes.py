"""Find the quotations in a draft, and check them against a source."""

import html
import re
import unicodedata
from collections.abc import Iterator

from digest.text.fold import squeeze

_QUOTED = re.compile(r'(?<![\w"])"(?=\S)([^"]+)"|“([^“”]+)”|«([^«»]+)»|(?<!\w)[‘\'](?=\w)(.{25,600}?)[’\'](?!\w)', re.S)
_OMISSION = re.compile(r"\[?(?:\.\s?\.\s?\.|…)\]?")
_PLAIN = str.maketrans("“”‘’–—−‐‑", "\"\"''-----", "*\\\u00ad")


def quotations(paragraph: str) -> Iterator[tuple[str, int, int]]:
    """Each with its place. Up to two words in quotes are a term, not a quotation, unless they hold a figure."""
    for match in _QUOTED.finditer(paragraph):
        text = next(filter(None, match.groups()))
        if len(text.split()) > 2 or re.search(r"(?<![\w-])\d", text):
            yield text, *match.span()


def occurs(quotation: str, source: str) -> bool:
    """Word for word and sign for sign, apart from case, typography, and omissions marked with an ellipsis."""
    text, position = _plain(source), 0
    for part in _OMISSION.split(re.sub(r"\[(\w)\]", r"\1", quotation)):
        if part := _plain(part).strip(" .,;:"):
            # The guards keep "5%" from matching within "1.5%", and "effective" within "ineffective".
            found = re.compile(rf"(?<!\w)(?<!\d[.,]){re.escape(part)}(?!\w|[.,]\d)").search(text, position)
            if not found:
                return False
            position = found.end()
    return True


def _plain(text: str) -> str:
    return squeeze(unicodedata.normalize("NFKC", html.unescape(text)).translate(_PLAIN).casefold())
