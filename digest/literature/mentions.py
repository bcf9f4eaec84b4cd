"""Find all that a draft cites: `[@ref]`, and identifiers that its writer typed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from digest.errors import UsageError
from digest.model.ids import parse_id

_SITES = r"(?:doi\.org|ncbi\.nlm\.nih\.gov|(?:bio|med)rxiv\.org/content|europepmc\.org/(?:article|abstract))"
_MENTION = re.compile(
    rf"""
      \[\s*(?P<refs>-?@[^\[\]\n]{{0,400}})\]
    | \[(?P<label>[^\[\]\n]{{0,300}})\]\((?P<link>[^\s()]{{0,60}}(?:{_SITES}|10\.\d{{4}})(?:[^\s()]|\([^\s()]*\))*)\)
    | (?P<url>(?:https?://|(?<![\w./-]))[\w.]{{0,30}}{_SITES}/\S+)
    | \b(?:PMIDs?|PubMed\s?IDs?)[\s:#=*_`]*(?P<pmids>\w{{0,20}}\d\w*(?:(?:[,;/]\s*|,?\s+and\s+)\d{{5,}}\w*)*)
    | \b(?P<pmcid>PMC\s?\w?\d\w*)
    | \bdoi[\s*]*:[\s*]*(?P<doi>(?!https?:)\S+)
    | (?<![\w.])(?P<bare_doi>10\.\d{{4,}}\s?/\S+)
    | (?<![\w.])(?P<loose>\[?@(?=[a-z2-7]{{8,12}}\b(?!\.\w))\w+|\[@\w*)
    """,
    re.I | re.X,
)
_CLOSING = ".,;:!?'\"”’*_`>"


class Mention(NamedTuple):
    """`names` are refs if `by_ref`, else identifiers. `label` is a link's text, which stays."""

    start: int
    end: int
    names: list[str]
    by_ref: bool = False
    label: str = ""
    is_malformed: bool = False


def mentions(text: str) -> Iterator[Mention]:
    for match in _MENTION.finditer(text):
        start, end = match.span()
        if match["refs"]:
            refs = [ref.lstrip("-@").lower() for ref in re.split(r"[;,\s]+", match["refs"].strip())]
            yield Mention(start, end, [ref for ref in refs if ref] or [""], by_ref=True)
        elif match["loose"]:
            yield Mention(start, end, [match[0]], is_malformed=True)
        elif match["link"]:
            typed = list(mentions(match["label"]))  # a link's text may show another paper's identifier
            names = [_identifier(match["link"]), *(name for mention in typed for name in mention.names)]
            yield Mention(start, end, names, label="" if typed else match["label"])
        elif match["pmids"]:
            yield Mention(start, end, [f"PMID:{n}" for n in re.findall(r"\w*\d\w*", match["pmids"])])
        else:
            typed_id = match["url"] or match["pmcid"] or match["doi"] or match["bare_doi"]
            kept = _without_closing(typed_id)
            yield Mention(start, end - len(typed_id) + len(kept), [_identifier(kept)])


def near_misses(text: str, dois: Sequence[str]) -> Iterator[str]:
    """Words that are a slip or two away from a known DOI, but too damaged to look like one."""
    for word in re.findall(r"\S*\d\S{8,}", text):
        word = _without_closing(word.lstrip("([<*_`\"'"))
        if process.extractOne(word.lower(), dois, scorer=DamerauLevenshtein.distance, score_cutoff=2):
            yield word


def _identifier(typed: str) -> str:
    try:
        return parse_id(typed)
    except UsageError:
        return unquote(typed)


def _without_closing(typed: str) -> str:
    """The sentence's punctuation and brackets are not part of an identifier."""
    while (typed := typed.rstrip(_CLOSING)) and typed[-1] in ")]":
        if typed.count(typed[-1]) <= typed.count("(" if typed[-1] == ")" else "["):
            break
        typed = typed[:-1]
    return typed
