"""Remove the markup that publishers leave inside titles and abstracts, and keep text such as `p<0.05`."""

import html.entities
import re
import unicodedata

from digest.text.fold import GREEK, squeeze
from digest.text.headings import separate_headings

_TAG = re.compile(r"""<(/?)([A-Za-z][\w:.-]{0,40})(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>""")
_INLINE_TAGS = {"i", "b", "u", "em", "it", "sc", "sub", "sup", "inf", "span", "bold", "italic", "strong"}
_BLOCK_TAGS = {"p", "br", "li", "ul", "ol", "div", "sec", "abstracttext"}
_HEADING_TAGS = {"h1", "h2", "h3", "h4", "h5", "h6", "title"}
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
_CODE_POINT = re.compile(r"<U\+([0-9A-F]{4})>")
_EXPONENT = re.compile(r"(?<=\d)<((?:\w+:)?sup)>([-−–+]?\d+)</\1>")
_SUPERSCRIPT = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

# HighWire, which hosts bioRxiv, marks structure as O_X … M_X … C_X. A figure's or table's caption follows M_X.
_PICTURE = re.compile(r"O_(FIG|TBL)(?:_DISPLAY_L)?\b(?:(?![OC]_\1).){0,1000}?(?:M_\1(?:_DISPLAY)?|(?=C_\1))", re.S)
_PICTURE_DEBRIS = re.compile(
    r"""(?:\b(?:WIDTH|HEIGHT)=\d+|\b(?:SRC|ALT)="[^"]{0,200}">?|View larger version \(\d+K\):|View this table:"""
    r"|(?<!\S)\S{0,400}(?:org\.highwire\.dtl|_HPS_FORMAT_)\S*)"
)
_SMALL_CAPITALS = re.compile(r"O_SCPLOW(.{0,200}?)C_SCPLOW", re.S)
_BLOCK_MARK = re.compile(
    r"[OMC]_(?:ST_ABS|FIG_DISPLAY(?:_L)?|FIG|TBL|TEXTBOX|TABLECAPTION|LINKSMALLFIG|INLINEFIG|LSTSimple|LST|QD|LI)"
)
_INLINE_MARK = re.compile(r"[OC]_(?:SCPCAP|SCPLOW|FLOATNO|MATH|FD)")
_EMPTY_CAPTION = re.compile(
    r"(?i)(?:the )?(?:(?:graphical|visual|graphic|toc|table of contents?) ?)+(?:abstract|summary|graphic|figure)?[:.]?"
)
_LATEX_STYLE = re.compile(r"\\(?:text(?:bf|it|tt|sc|rm)|emph)\{([^{}]*)\}")
_PLACEHOLDER = re.compile(r"\{([\w +/-]{1,20})\}|&?\[(&[#\w]{2,8};|-&gt;|&lt;-&gt;|~|ndash|mdash|bullet|sim|isin)\]")
_SYMBOLS = {
    **{name: letter for letter, name in GREEK.items()},
    **{name.title(): letter.upper() for letter, name in GREEK.items()},
    **{f"var{name}": letter for letter, name in GREEK.items()},
    **{f"superscript {digit}": str(digit).translate(_SUPERSCRIPT) for digit in range(10)},
    "+/-": "±",
    "-/+": "∓",
    "-": "-",
    "~": "~",
    "sim": "~",
    "-&gt;": "→",
    "&lt;-&gt;": "↔",
    "degrees": "°",
    "middle dot": "·",
    "per thousand": "‰",
    "infty": "∞",
    "ddagger": "‡",
    "whitebullet": "◦",
    "ring": "˚",
    "square": "□",  # a character that bioRxiv itself lost
}


def superscript(text: str) -> str:
    return text.translate(_SUPERSCRIPT)


def clean_line(text: str) -> str:
    """A title, or any other text of one line."""
    return squeeze(strip_tags(text))


def clean_paragraphs(text: str) -> str:
    """Paragraphs stay apart, one to a line."""
    return "\n".join(filter(None, map(squeeze, strip_tags(text).splitlines())))


def strip_tags(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" in text:
        text = _CODE_POINT.sub(lambda match: chr(int(match[1], 16)), text)
        text = _EXPONENT.sub(lambda match: superscript(match[2]), text)  # or 10⁶ would read as 106
        closed = {tag[2].lower() for tag in _TAG.finditer(text) if tag[1]}
        text = _TAG.sub(lambda tag: _replace_tag(tag, closed), text)
    return text if text.isprintable() else _CONTROL.sub("", text)


def clean_preprint_title(text: str) -> str:
    return clean_line(_without_highwire(text))


def clean_preprint_abstract(text: str) -> str:
    lines = clean_paragraphs(separate_headings(_without_highwire(text))).split("\n")
    joined = "\n".join(line for line in lines if not _EMPTY_CAPTION.fullmatch(line))
    return re.sub(r":+\n", ": ", joined)


def _without_highwire(text: str) -> str:
    if "_" in text or "org.highwire" in text:
        text = _PICTURE_DEBRIS.sub("", _PICTURE.sub("\n", text))
        text = _SMALL_CAPITALS.sub(_small_capitals, text)
        if _BLOCK_MARK.search(text) and re.search(r"(?:C_(?:LI|ST_ABS)|[OMC]_(?:FIG|TBL|TEXTBOX|QD|INLINEFIG))", text):
            text = _BLOCK_MARK.sub("\n", text.replace("C_ST_ABS", ":\n").replace("?:\n", "?\n"))
        text = _INLINE_MARK.sub("", text)
    text = _PLACEHOLDER.sub(_symbol, _LATEX_STYLE.sub(r"\1", text))
    return re.sub(r"(?<=\d)([ -]?)\[A\]", r"\1Å", text) if "[A]" in text else text


def _small_capitals(match: re.Match[str]) -> str:
    """`AO_SCPLOWBSTRACTC_SCPLOW` is "Abstract", but the `L` of L-serine stands alone and keeps its capital."""
    continues_word = match.string[match.start() - 1 : match.start()].isalpha()
    return match[1].lower() if continues_word else match[1]


def _symbol(match: re.Match[str]) -> str:
    name = match[1] or match[2]
    if name.startswith("&") and name not in _SYMBOLS:
        return html.unescape(name)
    # Most other placeholders are named as HTML's entities are.
    entity = html.entities.html5.get(f"{name};", "")
    is_symbol = len(entity) == 1 and (len(name) > 2 or unicodedata.category(entity) == "Sm")
    return _SYMBOLS.get(name) or (entity if is_symbol else match[0])


def _character(match: re.Match[str]) -> str:
    name = f"{match[1]};"
    return html.unescape(f"&{name}") if name[0] == "#" else html.entities.html5.get(name, f"&{name}")


def _replace_tag(tag: re.Match[str], closed: set[str]) -> str:
    name = tag[2].lower()
    local_name = name.rpartition(":")[2]
    if local_name in _HEADING_TAGS:
        return ": " if tag[1] else "\n"
    if local_name in _BLOCK_TAGS:
        return "\n"
    is_markup = local_name in _INLINE_TAGS or name in closed or name.startswith(("jats:", "mml:"))
    return "" if is_markup else tag[0]  # `<Drosophila>` is a word
