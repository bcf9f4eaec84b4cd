"""What is measured. Each scenario yields the rows of a table."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from statistics import median

from benchmarks.bench import PREPRINT_ENDPOINTS, Bench
from benchmarks.old_history import write_history
from tests.standin.server import calendar

Rows = Iterator[tuple[str, str]]

KEYWORDS = ["vitamin D", "gut microbiota", "CRISPR", "single-cell"]
WEEK = ("--as-of", "2026-06-08")
VOLUME = {"preprint_copies": 4, "pubmed_copies": 4}


def real_week(bench: Bench) -> Rows:
    bench.standin.control(**VOLUME, today="2026-06-08", latency={"details": 1.0, "efetch": 0.5, "esearch": 0.3})
    file = bench.watchlist("w.yaml", KEYWORDS)
    first = bench.litdigest("run", file, *WEEK)
    pubmed, *preprints = json.loads((bench.folder / "digests/w/2026-W23.json").read_bytes())["sources"]
    flying = max(first.most_in_flight(*PREPRINT_ENDPOINTS), first.most_in_flight("esearch", "efetch"))
    manners = f"{flying} in flight, {sum(entry['status'] == 429 for entry in first.log)} refused"
    size = f"{pubmed['received']} PubMed records and {sum(each['received'] for each in preprints):,} preprint rows"
    yield f"A real week ({size}), to the written digest", f"{first}; {manners}"
    for setting in ("default", "tuned"):
        script = Path(__file__).with_name("peer_fetch.py")
        peer = bench.python(script, "2026-06-01", "2026-06-07", setting)
        got = json.loads(peer.output.splitlines()[-1])
        took = f"{got['seconds']:.1f} s, {got['seconds'] / first.seconds:.2f}× ours"
        manners = f"{peer.most_in_flight('details')} in flight, {sum(e['status'] == 429 for e in peer.log)} refused"
        yield f"paperscraper, {setting}, fetching only the {got['rows']:,} preprint rows", f"{took}; {manners}"
    again = [bench.litdigest("run", file, *WEEK, "--offline").seconds for _ in range(5)]
    yield "The same week, `--offline`", f"{median(again):.2f} s"
    edited = [
        bench.litdigest("run", bench.watchlist("w.yaml", KEYWORDS, f"Edit {n}"), *WEEK, "--offline") for n in range(5)
    ]
    yield "The same, rebuilt after an edit", f"{median(cost.seconds for cost in edited):.2f} s"
    bench.standin.control(today="2026-06-15")
    yield "Our second week, with its look-back", str(bench.litdigest("run", file, "--as-of", "2026-06-15"))


def department(bench: Bench) -> Rows:
    """Each keyword is a word that stands in a few of the PubMed records, or in a few dozen."""
    bench.standin.control(**VOLUME)
    words = Counter(w for row in calendar("pubmed") for w in set(re.findall(r"\b[a-z]{6,}\b", row["abstract"])))
    for fewest, most in ((5, 20), (15, 80)):
        pool, dice = sorted(word for word, holders in words.items() if fewest <= holders <= most), random.Random(0)
        files = [bench.watchlist(f"all/{n}.yaml", dice.sample(pool, 20)) for n in range(50)]
        one = bench.litdigest("run", files[0], *WEEK, home=f"one{most}", has_key=True)
        every = bench.litdigest("run", "all", *WEEK, home=f"all{most}", has_key=True)
        pmids = [pmid for entry in every.requests("efetch") for pmid in entry["params"]["id"].split(",")]
        papers = median(int(count) for count in re.findall(r"(\d+) new papers", every.output))
        listings = [len(cost.requests(*PREPRINT_ENDPOINTS)) for cost in (every, one)]
        yield (
            f"50 watchlists of 20 keywords ({papers:.0f} papers each), against one",
            f"{every.cpu / one.cpu:.1f}× the CPU ({every.cpu:.1f} s); {listings[0]} preprint requests against "
            f"{listings[1]}; {len(pmids) - len(set(pmids))} of {len(pmids):,} PMIDs downloaded twice",
        )


def parsing(bench: Bench) -> Rows:
    from benchmarks.parsers import best_seconds

    times = best_seconds(bench.folder)
    ours = times.pop("litdigest")
    others = ", ".join(f"{name} {seconds / ours:.2f}×" for name, seconds in times.items())
    yield "PubMed XML to records", f"{ours:.2f} s CPU; {others} ours"


def volume(bench: Bench) -> Rows:
    file = bench.watchlist("w.yaml", KEYWORDS)
    for times in (1, 10):
        bench.standin.control(**{name: copies * times for name, copies in VOLUME.items()})
        yield (
            f"{times}× a real week, no latency",
            str(bench.litdigest("run", file, *WEEK, home=f"{times}", has_key=True)),
        )


def history(bench: Bench) -> Rows:
    bench.standin.control(**VOLUME)
    file = bench.watchlist("w.yaml", KEYWORDS)
    for papers in (5_000, 50_000):
        write_history(stored := bench.folder / f"{papers}/history.sqlite", "w", papers, date(2026, 6, 1))
        cost = bench.litdigest("run", file, *WEEK, home=f"{papers}", has_key=True)
        searches = f"{len(cost.requests('esearch'))} searches"
        yield (
            f"A real week after {papers:,} papers, no latency",
            f"{cost}; {searches}; {stored.stat().st_size / 1e6:.0f} MB on disk",
        )


def sync(bench: Bench) -> Rows:
    bench.standin.control(pubmed_copies=14)
    arguments = ("sync", '"vitamin D"[tiab]', "--into", "vault", "--as-of", "2026-07-27")
    first, again = (bench.litdigest(*arguments, has_key=True) for _ in range(2))
    files = len(list(bench.folder.glob("vault/*.md")))
    assert files == json.loads(first.output.splitlines()[-1])["added"]
    yield f"A first sync of {files:,} records", str(first)
    yield "The same sync again", f"{again}; {len(again.requests('efetch'))} efetch calls"


def start_up(bench: Bench) -> Rows:
    example = Path(__file__).parents[1] / "watchlists" / "example.yaml"
    for label, arguments in (("--help", ["--help"]), ("watch check", ["watch", "check", example])):
        yield f"`{label}`", f"{median(bench.litdigest(*arguments).seconds for _ in range(11)):.2f} s"


ALL = [start_up, parsing, real_week, department, volume, history, sync]
