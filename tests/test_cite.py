import random
import string
from pathlib import Path

import pytest

import digest
from digest.literature.quotes import occurs
from tests.mailbox import text_of
from tests.world import notice


@pytest.fixture
def refs(world):
    world.article(pmid=41234567, abstract="The drug was ineffective in 1.5% of the patients. It was safe for all.")
    world.article(pmid=39876543, doi="10.5555/j.test.2026.0412")
    return [found.ref for found in digest.search_pubmed("zorbin").results]


def test_refs_become_links_and_a_list(refs):
    cited = digest.cite(
        f'It "was ineffective … safe for all" [@{refs[0]}]. Both agree [@{refs[1]}; @{refs[0]}].'
    ).markdown
    text, references = cited.split("## References")
    assert text.count("[1](https://pubmed.ncbi.nlm.nih.gov/41234567/)") == 2
    assert [line[:3] for line in references.strip().splitlines()] == ["1. ", "2. "]
    assert "doi:10.5555/j.test.2026.0412" in references


def test_every_problem_is_named(refs, cli):
    ran = cli("cite", "-", stdin="See [@aaaaaaaaaa], PMID: 41234568 and https://doi.org/10.5555/none.")
    assert (ran.code, ran.out) == (1, "")
    assert all(name in ran.err for name in ("aaaaaaaaaa", "41234568", "10.5555/none"))


@pytest.mark.parametrize(
    "draft",
    [
        'It was "effective in 1.5% of" them [@{0}].',
        'In "5% of the patients" [@{0}].',
        'It "was safe for all" [@{1}].',
        "> It was unsafe for all. [@{0}]",
    ],
)
def test_a_quotation_must_be_in_the_cited_paper(refs, draft):
    with pytest.raises(digest.CitationError, match="quotation"):
        digest.cite(draft.format(*refs))


def test_a_paper_retracted_since_it_was_read_is_marked(refs, world):
    notice(world.articles[0], "RetractionIn", "2026-05-22")
    cited = digest.cite(f"See [@{refs[0]}].")
    assert ("[1, retracted]" in cited.markdown, "**RETRACTED.**" in cited.markdown, len(cited.warnings)) == (
        True,
        True,
        1,
    )


def test_a_thousand_damaged_identifiers_are_all_refused(refs):
    dice, accepted = random.Random(0), []
    forms = [
        ("[@{}]", refs[0]),
        ("PMID: {}", "41234567"),
        ("{}", "10.5555/j.test.2026.0412"),
        ("https://doi.org/{}", "10.5555/j.test.2026.0412"),
    ]
    with digest.Workspace() as workspace:
        assert all(digest.cite(f"See {form.format(name)}.", workspace=workspace) for form, name in forms)
        for _ in range(1000):
            form, name = dice.choice(forms)
            damaged = name
            while damaged.lstrip("0") == name:
                at, other = dice.randrange(len(name)), dice.choice(string.ascii_lowercase + string.digits)
                head, here, tail = name[:at], name[at], name[at + 1 :]
                damaged = head + dice.choice([tail, other + tail, other + here + tail, tail[:1] + here + tail[1:]])
            try:
                accepted.append((damaged, digest.cite(f"See {form.format(damaged)}.", workspace=workspace)))
            except digest.CitationError:
                continue
    assert accepted == []


def test_a_note_leads_the_digest_and_the_mail(refs, run, watchlist, mailbox):
    watchlist("keywords: [zorbin]\nto: a@example.org")
    Path("note.md").write_text("Read [@nosuchrefs].")
    assert (run("2026-05-25", "--note", "note.md", "--send").code, mailbox.messages) == (1, [])
    Path("note.md").write_text(f"Read *this* [@{refs[0]}]. <script>x</script>")
    run("2026-05-25", "--note", "note.md")
    run("2026-05-25", "--send")
    assert "Read this [1]." in text_of(mailbox.messages[0])
    assert "<em>this</em>" in text_of(mailbox.messages[0], "html")
    assert "<script>" not in text_of(mailbox.messages[0], "html")
    assert run("2026-05-25", "--note", "note.md").code == 2


FAKE = "all of them were cured"


@pytest.mark.parametrize(
    "draft",
    [
        *(
            f"It {form.format(FAKE)} [@R]."
            for form in ('_"{}"_', '“{}"', "„{}“", '指出"{}"', "'{}'", "“the “x” {}”", '"{}')
        ),
        f'> The "drug" {FAKE} [@R]',
        f'It "was safe for all [@R].\n\nAnd {FAKE}" [@R].',
        '| [@R] | a |\n| [@S] | "was safe for all" |',
        'Tested [@R]. **Then:** it "was safe for all" [@S].',
        *(f"See {typed}." for typed in ("PubMed: 99999999", "PMID: [99999999]", "_PMID-99999999_", "见PMID:99999999")),
        "See _10.1056/none_.",
        "PMIDs 41234567 or 99999999",
        "| PMID |\n|---|\n| 99999999 |",
        "See [see @aaaaaaaaa0].",
        "See [@R, Table 1].",
        "See [2].\n\n## References\n2. Invented",
    ],
)
def test_other_ways_to_invent(refs, draft):
    with pytest.raises(digest.CitationError):
        digest.cite(draft.replace("@R", f"@{refs[0]}").replace("@S", f"@{refs[1]}"))


@pytest.mark.parametrize(
    "draft",
    [
        'Tested [@R]. I searched `"randomized controlled trial"[pt]`.',
        "Both 'BRCT' and the patients' far better known 'RING' domains matter [@R].",
        "> **Bottom line:** it did not work [@R].",
        'They report [@R]:\n\n- "It was safe for all."',
        "> It was safe for all.\n> — the authors [@R]\n\nSo [@R].",
        'A 5" dish of 12345678 cells [@R], and the "ITT" set.',
    ],
)
def test_honest_drafts_pass(refs, draft):
    assert "## References" in digest.cite(draft.replace("@R", f"@{refs[0]}")).markdown


@pytest.mark.parametrize(
    ("quotation", "source"),
    [
        ("significant rise", "a non-significant rise"),
        ("0.40 units", "by −0.40 units"),
        ("105 cells", "10⁵ cells"),
        ("it … failed", f"it worked {'and so on ' * 50} failed"),
    ],
)
def test_a_quotation_cannot_turn_the_meaning(quotation, source):
    assert (occurs(quotation, source), occurs(source, source)) == (False, True)
