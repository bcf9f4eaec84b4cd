import csv
import io
import json
from pathlib import Path

import bibtexparser
import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from digest import Digest, Record, Settings, render_digest
from digest.text.fold import squeeze
from tests.mailbox import text_of
from tests.world import WEEK_21, down

HOSTILE = '=1+1 </a><script>x</script> ![i](http://evil) *b* | `c` {{7*7}} } % "q" \\ =?utf-8?q?=0A?= ../..'


def record(number=1, **fields):
    usual = {
        "title": f"Paper {number}",
        "date": "2026-05-20",
        "server": "pubmed",
        "url": f"https://example.org/{number}",
    }
    return Record(id=f"PMID:{number}", **usual | fields)


def page(digest, format="html", **settings):
    text = render_digest(digest, format, settings=Settings(**settings))
    return html.fromstring(
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text) if format == "md" else text
    )


@pytest.mark.parametrize("format", ["md", "html"])
@pytest.mark.parametrize("count", [3, 40, 400])
def test_each_paper_stands_once(format, count):
    entries = [record(n, topics=["A", "B"][: n % 2 + 1], arrival="new" if n % 7 else "print") for n in range(count)]
    shown = page(Digest(watchlist="w", topics=["A", "B"], entries=entries), format)
    titles = [link.text_content() for link in shown.iter("a") if link.text_content().startswith("Paper ")]
    assert sorted(titles) == sorted(entry.title for entry in entries)
    assert "Nothing new" not in shown.text_content()


def test_an_entry_has_its_marks_links_and_watched_authors():
    preprint = Record(id="10.1101/1", title="T", date="2026-01-01", server="biorxiv", url="https://example.org/pre")
    entry = record(
        title="TGF-β rises",
        matched_keywords=["tgf beta"],
        authors=[f"Name{letter} A" for letter in "abcdefghij"],
        date_precision="month",
        publication_types=["Retracted Publication"],
        doi="10.5555/1",
        pmcid="PMC1",
        also=[preprint],
    )
    shown = page(Digest(watchlist="w", watched_authors=["Namef A"], entries=[entry]), link_proxy="https://proxy/?u=")
    assert shown.xpath("//mark/text()") == ["TGF-β"]
    assert shown.xpath("//*[@class='byline']/text()") == ["Namea A, Nameb A, Namec A … Namef A … Namej A"]
    assert shown.find_class("meta")[0].text_content() == "RETRACTED PubMed · May 2026"
    assert shown.xpath("//*[@class='links']/a/@href")[1:] == [
        "https://proxy/?u=https://doi.org/10.5555/1",
        "https://pmc.ncbi.nlm.nih.gov/articles/PMC1/",
        "https://example.org/pre",
    ]
    assert not shown.xpath("//script | //link | //img")


@given(st.lists(st.sampled_from([*"\\`*_[]()<>&#!|~-+=1.: \n", "a", "http://x", "&amp;"]), min_size=1).map("".join))
def test_any_text_stays_text_in_markdown(text):
    shown = page(Digest(watchlist="w", name=f"x{text}", entries=[record(title=f"{text}x", authors=[f"{text}x"])]), "md")
    assert shown.find(".//h1").text_content() == squeeze(f"x{text}")
    assert shown.find(".//h3/a").text_content() == squeeze(f"{text}x")
    assert {element.tag for element in shown.iterdescendants()} <= {"h1", "h2", "h3", "p", "a", "br", "em"}


def test_hostile_text_is_followed_into_every_output(run, world, watchlist, mailbox, cli):
    typed = json.dumps(HOSTILE)
    name = json.dumps(f"{HOSTILE}\r\nBcc: x@example.org")
    watchlist(f"name: {name}\nto: a@example.org\ntopics: [{{name: {typed}, keywords: [zorbin, {typed}]}}]")
    plain = HOSTILE.replace("</a>", "").replace("<script>x</script>", "<img src=x onerror=y>")
    world.article(
        title=f"{plain} zorbin", authors=[f"{plain} A"], journal=plain, abstract=plain, doi=f"10.5555/{plain}"
    )
    assert run("2026-05-25", "--send").code == 0
    [message] = mailbox.messages
    assert (message["Bcc"], "\n" in message["Subject"]) == (None, False)
    markdown = MarkdownIt("commonmark").render(Path("digests/w/2026-W21.md").read_text("utf-8"))
    pages = [
        text_of(message, "html"),
        markdown,
        *(file.read_text("utf-8") for file in Path("digests/w").glob("*.html")),
    ]
    for shown in map(html.fromstring, pages):
        assert HOSTILE in shown.text_content()
        assert not shown.xpath("//script | //img | //a[starts-with(@href, 'http://evil')]")
    exported = {
        kind: cli("render", "digests/w/2026-W21.json", "--format", kind).out for kind in ("csv", "ris", "bibtex")
    }
    assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(exported["csv"])) for cell in row)
    assert [entry["title"] for entry in rispy.loads(exported["ris"])] == [f"{plain} zorbin"]
    library = bibtexparser.parse_string(exported["bibtex"])
    assert (len(library.entries), library.failed_blocks) == (1, [])
    assert {path.name for path in Path().iterdir()} == {"home", "watchlists", "digests"}


def test_a_record_s_url_cannot_run_a_script():
    assert page([record(url="javascript:alert(1)")]).xpath("//a/@href") == ["#", "#"]


def test_independent_readers_get_the_citation():
    paper = record(
        authors=["van Ash BC Jr", "Fish and Chips Group"], journal="A & B", volume="3", pages="7-9", issue_year=2027
    )
    [entry] = rispy.loads(render_digest([paper], "ris"))
    assert (entry["authors"], entry["year"], entry["end_page"]) == (
        ["van Ash, B. C., Jr", "Fish and Chips Group,"],
        "2027",
        "9",
    )
    [entry] = bibtexparser.parse_string(render_digest([paper], "bibtex")).entries
    assert (entry["author"], entry["journal"]) == ("van Ash, Jr, B. C. and {Fish and Chips Group}", r"A \& B")


def test_a_template_can_be_overridden(tmp_path):
    (tmp_path / "digest.md.j2").write_text("{% for r in digest.entries %}{{ r.title }}{% endfor %}")
    assert render_digest([record(title="*a*")], settings=Settings(templates=tmp_path)) == r"\*a\*"


def test_the_index_lists_and_charts_past_digests(run, world):
    world.article("2026-05-27")
    run("2026-05-25")
    run("2026-06-01")
    index = html.parse("digests/w/index.html")
    assert index.xpath("//a/@href") == ["2026-W22.html", "2026-W21.html"]
    assert index.xpath("//span/@title") == ["2026-W21: 0", "2026-W22: 1"]


def test_each_stage_hands_incompleteness_on(cli, world):
    for _ in range(40):
        world.preprint()
    world.faults["/30/"] = down()
    ran = cli("fetch", "preprints", "--server", "biorxiv", *WEEK_21, "-k", "zorbin")
    for stage in ("dedupe", "rank", "render"):
        ran = cli(stage, "-", stdin=ran.out)
        assert ran.code == 3
    assert ran.out.startswith("# INCOMPLETE")


def test_rank_needs_no_look_up_for_a_liked_paper_in_the_input(cli, world):
    lines = "\n".join(
        record(n, title=title).model_dump_json() for n, title in enumerate(["Bird song", "Gut flora", "Gut wall"], 1)
    )
    ranked = cli("rank", "-", "--like", "3", stdin=lines).json["records"]
    assert (ranked[-1]["id"], world.log) == ("PMID:1", [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "is empty"), ('{"id": "x"}', "`title`"), ('{"records": [\n', ":2: this is not JSON"), ("3", "no record")],
)
def test_bad_input_to_a_stage(cli, text, cause):
    ran = cli("render", "-", stdin=text)
    assert (ran.code, cause in ran.err) == (2, True)
