"""The stand-in's PubMed XML to records, by each parser, in the batches of 100 in which it comes."""

import gzip
import io
import time
from collections.abc import Callable
from pathlib import Path

import pubmed_parser
from Bio import Entrez
from lxml import etree

from digest.sources.pubmed.parse import read_record
from digest.sources.pubmed.replies import read_articles
from tests.standin.server import calendar

# Bio.Entrez needs a DTD, and has this one built in.
HEAD = '<?xml version="1.0" ?><!DOCTYPE PubmedArticleSet PUBLIC "-" "pubmed_250101.dtd"><PubmedArticleSet>'


def best_seconds(folder: Path) -> dict[str, float]:
    """Books are left out, since pubmed_parser skips them. It reads only gzip files, so its are stored uncompressed."""
    articles = [row["xml"] for row in calendar("pubmed") if "<BookDocument>" not in row["xml"]]
    bodies = [
        f"{HEAD}{''.join(articles[n : n + 100])}</PubmedArticleSet>".encode() for n in range(0, len(articles), 100)
    ]
    for n, body in enumerate(bodies):
        (folder / f"{n}.xml.gz").write_bytes(gzip.compress(body, 0))
    parsers: dict[str, Callable[[int], int]] = {
        "litdigest": lambda n: len([read_record(element) for element in read_articles(200, bodies[n])]),
        "pubmed_parser": lambda n: len(list(pubmed_parser.parse_medline_xml(str(folder / f"{n}.xml.gz")))),
        "Bio.Entrez": lambda n: len(Entrez.read(io.BytesIO(bodies[n]), validate=False)["PubmedArticle"]),
        "bare lxml": lambda n: len(etree.fromstring(bodies[n])),
    }
    times: dict[str, list[float]] = {name: [] for name in parsers}
    for _ in range(3):
        for name, parse in parsers.items():
            began = time.process_time()
            assert sum(map(parse, range(len(bodies)))) == len(articles), name
            times[name].append(time.process_time() - began)
    return {name: min(each) for name, each in times.items()}
