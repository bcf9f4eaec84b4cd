"""Identifiers as people paste them, and the addresses they stand for."""

import re
from urllib.parse import quote, unquote

from digest.errors import UsageError

_PMID = re.compile(
    r"(?:pmid\s*:?\s*|\S*(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed)/)?0*([1-9]\d{0,11})/?(?:[?#]\S*)?", re.I
)
_PMCID = re.compile(r"(?:pmcid\s*:?\s*|\S*/articles/)?(PMC\d{1,12})(?:\.\d+)?(?:[/?#]\S*)?", re.I)
_DOI = re.compile(r"(?<![^\W_])(?<!\.)10\.\d{4,9}/\S+")
# A preprint's page adds `v2.full.pdf` and the like to its DOI.
_PREPRINT_PAGE = re.compile(r"(10\.(?:1101|64898)/(?:\d{4}\.\d\d\.\d\d\.)?\d+)(?:v\d+)?(?:[./][a-z][\w.+-]*)?/?")


def find_doi(text: str) -> str | None:
    if not (match := _DOI.search(text)):
        return None
    doi = match[0][:300].rstrip(".,;:!?'\"”’*_")
    while doi[-1] in ")]>" and doi.count(doi[-1]) > doi.count("([<"[")]>".index(doi[-1])]):
        doi = doi[:-1].rstrip(".,;:")
    return page[1] if (page := _PREPRINT_PAGE.fullmatch(doi)) else doi


def parse_id(text: str) -> str:
    """`PMID:123`, `PMC123` or a DOI, from any of these or from a link to the paper."""
    text = text.strip()
    if match := _PMID.fullmatch(text):
        return f"PMID:{match[1]}"
    if match := _PMCID.fullmatch(text):
        return match[1].upper()
    if doi := find_doi(unquote(re.split("[?#]", text)[0]) if "://" in text else text):
        return doi
    raise UsageError(f"{text!r} is not a PMID, a PMCID or a DOI. Write it like PMID:34161704 or 10.1101/2020.01.01.1.")


def pubmed_url(pmid: str) -> str:
    return f"https://pubmed.ncbi.nlm.nih.gov/{quote(pmid, safe='')}/"


def pmc_url(pmcid: str) -> str:
    return f"https://pmc.ncbi.nlm.nih.gov/articles/{quote(pmcid, safe='')}/"


def doi_url(doi: str) -> str:
    return f"https://doi.org/{quote(doi)}"
