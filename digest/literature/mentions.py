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
_START = r"(?<![a-z0-9])"  # not \b, which `_` and a Chinese character would hide
_MENTION = re.compile(
    rf"""
      \[\s*+(?P<refs>-?@[^\[\]\n]{{0,400}})\]
    | \[(?P<label>[^\[\]\n]{{0,300}})\]\((?P<link>[^\s()]{{0,60}}(?:{_SITES}|10\.\d{{4}})(?:[^\s()]|\([^\s()]*\))*)\)
    | (?P<url>(?:https?://|{_START}(?<![./-]))[a-z0-9.]{{0,30}}{_SITES}/\S+)
    | {_START}(?:PMIDs?|PubMed\s?IDs?|PubMed(?=[\s:#]*+\d{{7}}))[\s:#=*_`(\[-]{{0,9}}
      (?P<pmids>[a-z]{{0,20}}\d[a-z0-9]*(?:(?:[,;/]\s*|,?\s+(?:and|or|&)\s+)\d{{5,}}[a-z0-9]*)*)
    | {_START}(?P<pmcid>PMC\s?[a-z]?\d[a-z0-9]*)
    | {_START}doi[\s*]*+:[\s*]*(?P<doi>(?!https?:)\S+)
    | {_START}(?<!\.)(?P<bare_doi>10\.\d{{4,}}\s?/\S+)
    | (?<![\w.])(?P<loose>\[?@(?=[a-z0-9]{{8,12}}\b(?!\.\w))\w+|\[@\w*)
    | (?<![\w.,/=:-])(?P<number>[1-9]\d{{6,8}})(?![\w/-]|[.,]\d)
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
    speaks_of_pmids = "pmid" in text.lower()  # then a bare number, as in a table's column, is likely to be one
    for match in _MENTION.finditer(text):
        start, end = match.span()
        if match["number"]:
            yield from [Mention(start, end, [f"PMID:{match[0]}"])] * speaks_of_pmids
        elif match["refs"] and not re.search(r"[;,\s](?![;,\s@]|\w{10}\b|$)", match["refs"]):
            refs = [ref.lstrip("-@").lower() for ref in re.split(r"[;,\s]+", match["refs"].strip())]
            yield Mention(start, end, [ref for ref in refs if ref] or [""], by_ref=True)
        elif match["refs"] or match["loose"]:
            yield Mention(start, end, [match[0]], is_malformed=True)
        elif match["link"]:
            typed = list(mentions(match["label"]))  # a link's text may show another paper's identifier
            names = [_identifier(match["link"]), *(name for mention in typed for name in mention.names)]
            yield Mention(start, end, names, label="" if typed else match["label"])
        elif match["pmids"]:
            yield Mention(start, end, [f"PMID:{n}" for n in re.split(r"\W+", match["pmids"]) if not n.isalpha()])
        else:
            typed_id = match["url"] or match["pmcid"] or match["doi"] or match["bare_doi"]
            kept = _without_closing(typed_id)
            yield Mention(start, end - len(typed_id) + len(kept), [_identifier(kept)])


def near_misses(text: str, dois: Sequence[str]) -> Iterator[str]:
    """Words that are a slip or two away from a known DOI, but too damaged to look like one."""
    for word in (word for word in text.split() if 8 < len(word) < 300 and re.search(r"\d", word)):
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
    typed = typed[:300]  # longer than any
    while (typed := typed.rstrip(_CLOSING)) and typed[-1] in ")]":
        if typed.count(typed[-1]) <= typed.count("(" if typed[-1] == ")" else "["):
            break
        typed = typed[:-1]
    return typed
