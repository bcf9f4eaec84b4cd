"""Put text into Markdown such that it stays text."""

import re
from functools import lru_cache
from urllib.parse import quote

from digest.text.fold import squeeze

_PUNCTUATION = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|#$|!$")
_HTML = re.compile(r"<(?![\s=]|[-−]?[\d.,]+(?:[\s%);]|$))|&(?=#?\w+;)")  # `p<0.05` needs no escape
_BLOCK_START = re.compile(r"^(?:[#>+=-]|\d+[.)](?= |$))")


def escape(text: str) -> str:
    """As one line, safe at the start of a line, in a heading, a link or a table."""
    return as_paragraph(escape_inline(squeeze(text)))


def as_paragraph(line: str) -> str:
    """Keep a line from opening a list, a heading or a quotation."""
    return _BLOCK_START.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", line)


def escape_inline(text: str) -> str:
    return _HTML.sub(lambda match: "&lt;" if match[0] == "<" else "&amp;", _PUNCTUATION.sub(r"\\\g<0>", text))


@lru_cache(maxsize=1 << 14)
def address(url: str) -> str:
    """A link's destination. Anything but a web address leads nowhere."""
    return quote(url, safe="%/:?=&#@+,;~") if url.lower().startswith(("https://", "http://")) else "#"
