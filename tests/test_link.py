import itertools
from typing import Any

import pytest

from digest.curation import link
from digest.curation.evidence import Evidence, Paper, compare
from digest.curation.link import dedupe, lookalikes
from digest.model.record import Notice, Record

TITLE = "Lumazide restores nocturnal gut motility through enteric glial calcium waves after abdominal surgery"
REWORDED = "Lumazide rescues nocturnal gut motility via enteric glial calcium signals following abdominal surgery"
RETITLED = "A glial clock for the postoperative bowel"
TEAM = ["Okafor N", "Brandt K", "Silva MR", "Ito H", "Quist L"]
STRANGERS = ["Novak P", "Haddad R", "Lund E"]
ABSTRACT = (
    "Ileus delays discharge. We imaged myenteric ganglia overnight, saw glial oscillations vanish under anaesthesia, "
    "and brought them back with an oral agonist, which shortened transit and prevented distension."
)
OTHER_ABSTRACT = (
    "Hospital pharmacies waste vials. We audited invoices, interviewed nurses and costed storage at twelve sites, "
    "where pooled purchasing saved money without shortages."
)


def preprint(number: int = 1, title: str = TITLE, **fields: Any) -> Record:
    doi = f"10.1101/{number}"
    usual = {"id": doi, "doi": doi, "authors": TEAM, "date": "2026-01-10", "server": "biorxiv", "url": "u"}
    return Record(title=title, **usual | fields)


def article(number: int = 1, title: str = TITLE, **fields: Any) -> Record:
    usual = {"doi": f"10.5555/j{number}", "authors": TEAM, "date": "2026-06-01", "server": "pubmed", "url": "u"}
    return Record(title=title, **{"id": f"PMID:{number}"} | usual | fields)


def unlike(number: int = 1, **fields: Any) -> Record:
    """An article that only an identifier could link to the others."""
    return article(number, "Vial waste in hospital pharmacies", authors=STRANGERS, **fields)


def groups(*records: Record) -> list[list[str]]:
    return [[version.id for version in paper.versions] for paper in dedupe(records)]


def verdict(a: Record, b: Record) -> str:
    papers = dedupe([a, b])
    return "same" if len(papers) == 1 else "doubt" if papers[0].possibly_same else "different"


def test_papers_keep_the_order_of_first_appearance() -> None:
    assert groups(preprint(), unlike(2), article()) == [["PMID:1", "10.1101/1"], ["PMID:2"]]


def test_the_lead_is_the_best_source_whatever_the_order() -> None:
    versions = [
        unlike(1),
        unlike(1, id="10.5555/j1", server="journal", date="2026-07-01"),
        preprint(published_doi="10.5555/j1"),
        unlike(2, doi="10.1101/1", publication_types=["Preprint"]),
    ]
    for shuffled in itertools.permutations(versions):
        assert groups(*shuffled) == [[version.id for version in versions]]


def test_the_lead_gathers_keywords_and_topics() -> None:
    early = preprint(matched_keywords=["glia", "gut"], topics=["Glia"])
    [paper] = dedupe([early, article(matched_keywords=["gut"], topics=["Surgery"])])
    assert (paper.matched_keywords, paper.topics) == (["gut", "glia"], ["Surgery", "Glia"])


def test_a_repeated_preprint_keeps_its_newest_version_and_what_the_older_knew() -> None:
    [paper] = dedupe(
        [preprint(version=1, abstract=ABSTRACT, topics=["A"], published_doi="10.5/x"), preprint(version=2)]
    )
    assert (paper.version, paper.topics, paper.published_doi, paper.also) == (2, ["A"], "10.5/x", [])


def test_a_repeated_article_keeps_the_fuller_record() -> None:
    full = article(abstract=ABSTRACT)
    assert dedupe([article(), full]) == dedupe([full, article()]) == [full]


def test_earlier_groups_are_kept_and_flattened() -> None:
    [paper] = dedupe([unlike(also=[preprint(1, also=[preprint(2, RETITLED)])]), preprint(1)])
    assert [(version.id, version.also) for version in paper.also] == [("10.1101/1", []), ("10.1101/2", [])]


def test_deduping_again_changes_nothing() -> None:
    once = dedupe([preprint(1), article(1), article(2), preprint(2, RETITLED), unlike(3, possibly_same=["PMID:9"])])
    assert once[-1].possibly_same == ["PMID:9"]
    assert dedupe(once) == once


def test_a_hint_stands_on_both_sides_and_names_the_lead() -> None:
    papers = dedupe([unlike(2, possibly_same=["10.1101/1"]), preprint(), article()])
    assert [paper.possibly_same for paper in papers] == [["PMID:1"], ["PMID:2"]]


def test_a_hint_goes_once_the_two_are_merged() -> None:
    [paper] = dedupe([preprint(possibly_same=["PMID:1"]), article(possibly_same=["10.1101/1"])])
    assert paper.possibly_same == paper.also[0].possibly_same == []


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (article(1), unlike(2, doi="10.5555/J1")),
        (preprint(published_doi="10.5555/J1"), unlike()),
        (preprint(published_doi="10.7554/eLife.123.1"), unlike(doi="10.7554/eLife.123")),
        (preprint(), unlike(notices=[Notice(kind="update_of", doi="10.1101/1")])),
        (article(2, publication_types=["Preprint"], notices=[Notice(kind="update_in", pmid="1")]), unlike()),
    ],
)
def test_identifiers_link_whatever_the_text(a: Record, b: Record) -> None:
    assert verdict(a, b) == "same"


def test_an_updated_review_is_another_paper() -> None:
    assert verdict(article(1), article(2, notices=[Notice(kind="update_of", pmid="1")])) == "different"


@pytest.mark.parametrize(
    "fields",
    [
        {"publication_types": ["Published Erratum"]},
        {"notices": [Notice(kind="retraction_of", pmid="1")]},
        {"title": f"Author Correction: {TITLE}"},
        {"title": f"Reply to: {TITLE}"},
        {"title": f"{TITLE} - Authors' reply"},
        {"title": f'Comment on "{TITLE}"'},
    ],
)
def test_a_notice_or_reply_is_not_its_paper(fields: dict[str, Any]) -> None:
    notice = article(2, doi="10.5555/j1", **fields)
    assert verdict(preprint(), notice) == "different"
    assert groups(notice, article(), preprint(published_doi="10.5555/j1")) == [["PMID:2"], ["PMID:1", "10.1101/1"]]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (TITLE, REWORDED),
        (TITLE, f"RETRACTED: {TITLE.upper()}."),
        (TITLE, "Lumazide restores motility"),
        ("Tumour co-expression of IL-6 and TGF-β", "Tumor coexpression of IL6 and TGF-beta"),
        ("Phase II trial of lumazide", "Phase 2 trial of lumazide"),
        ("Ileus after 2019-nCoV infection", "Ileus after SARS-CoV-2 infection"),
        ("Imaging reveals glial waves in the colon", "Imaging uncovers glial waves in the colon"),
        ("Correction of ileus by oral lumazide", "Ileus correction by oral lumazide"),
    ],
)
def test_an_edited_title_is_the_same_paper(before: str, after: str) -> None:
    assert verdict(preprint(title=before), article(title=after)) == "same"


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("a phase 2 trial", "a phase 3 trial"),
        ("a phase 2 trial", "a phase 2/3 trial"),
        ("week 2 in type 2 diabetes", "week 3 in type 2 diabetes"),
        ("part I", "part II"),
        ("", "part II"),
        ("study protocol", ""),
        ("in aged mice", "in rats"),
        ("a survey in Kenya", "in Peru"),
        ("2019", "2021"),
        ("with vitamin A", "with vitamin D"),
        ("with heparin", "with aspirin"),
    ],
)
def test_titles_that_differ_in_substance_are_never_merged(ours: str, theirs: str) -> None:
    a, b = preprint(title=f"{TITLE}: {ours}"), article(title=f"{TITLE}: {theirs}")
    assert verdict(a, b) == "doubt"


def test_abstracts_tell_a_synonym_from_another_subject() -> None:
    a = preprint(title=f"{TITLE} with heparin", abstract=f"{ABSTRACT} All had heparin.")
    b = article(title=f"{TITLE} with anticoagulants", abstract=f"{ABSTRACT} All had heparin.")
    assert verdict(a, b) == "same"
    assert verdict(a, b.replace(abstract=f"{ABSTRACT} All had anticoagulants.")) == "doubt"


@pytest.mark.parametrize(
    ("title", "abstract", "expected"),
    [
        (RETITLED, ABSTRACT, "same"),
        (RETITLED, None, "doubt"),
        (RETITLED, OTHER_ABSTRACT, "different"),
        (REWORDED, OTHER_ABSTRACT, "doubt"),
        (TITLE, "No abstract available.", "same"),
    ],
)
def test_the_abstract_decides_between_papers_of_one_lab(title: str, abstract: str | None, expected: str) -> None:
    assert verdict(preprint(abstract=ABSTRACT), article(title=title, abstract=abstract)) == expected


def test_the_form_letter_of_a_withdrawal_is_no_evidence() -> None:
    a, b = (preprint(n, title, abstract=ABSTRACT, withdrawn=True) for n, title in enumerate((TITLE, RETITLED)))
    assert verdict(a, b) == "different"


@pytest.mark.parametrize(
    ("authors", "expected"),
    [
        (["Brandt K", "Okafor N", "Silva MR", "Ito H"], "same"),
        (["Gut Clock Consortium", "Eze-Okafor NJ"], "same"),
        (["Okafor N", *STRANGERS], "doubt"),
        (STRANGERS, "doubt"),
        ([], "doubt"),
    ],
)
def test_the_same_title_needs_the_same_people(authors: list[str], expected: str) -> None:
    assert verdict(preprint(), article(authors=authors)) == expected


def test_a_generic_title_names_no_paper() -> None:
    assert verdict(preprint(title="Editorial"), article(title="Editorial")) == "doubt"
    assert verdict(preprint(title="Editorial"), article(title="Editorial", authors=STRANGERS)) == "different"


def test_an_article_from_years_before_is_not_merged() -> None:
    assert verdict(preprint(), article(date="2022-06-01")) == "doubt"
    assert verdict(preprint(first_posted="2022-01-01"), article(date="2022-06-01")) == "same"


def test_a_comment_under_the_same_title_is_not_merged() -> None:
    assert verdict(preprint(), article(publication_types=["Comment"])) == "doubt"


def test_two_preprints_merge_only_by_a_near_identical_title() -> None:
    assert verdict(preprint(1), preprint(2, server="medrxiv")) == "same"
    assert verdict(preprint(1, abstract=ABSTRACT), preprint(2, RETITLED, abstract=ABSTRACT)) == "doubt"


def test_a_preprint_joins_its_best_article_and_chains_no_other() -> None:
    assert groups(article(1, REWORDED), article(2, doi=None), preprint()) == [["PMID:1"], ["PMID:2", "10.1101/1"]]


def test_declared_links_chain_no_two_articles() -> None:
    second = unlike(2, notices=[Notice(kind="update_of", doi="10.1101/1")])
    papers = dedupe([preprint(published_doi="10.5555/j1"), unlike(1), second])
    assert [(paper.id, paper.possibly_same) for paper in papers] == [("PMID:1", ["PMID:2"]), ("PMID:2", ["PMID:1"])]


def test_an_article_takes_no_sibling_of_its_preprint() -> None:
    assert groups(preprint(1, REWORDED), preprint(2), article()) == [["10.1101/1"], ["PMID:1", "10.1101/2"]]


def test_a_preprint_published_elsewhere_is_not_merged() -> None:
    assert verdict(preprint(published_doi="10.5555/elsewhere"), article()) == "doubt"


def test_a_crowd_of_copies_takes_linear_work(monkeypatch: pytest.MonkeyPatch) -> None:
    calls = itertools.count()

    def counted(a: Paper, b: Paper) -> Evidence | None:
        next(calls)
        return compare(a, b)

    monkeypatch.setattr(link, "compare", counted)
    assert len(dedupe(preprint(number, authors=["Wang Y"]) for number in range(300))) == 1
    assert next(calls) < 600


def test_lookalikes_are_those_that_evidence_might_match() -> None:
    earlier = [
        ("reworded", REWORDED, TEAM),
        ("retitled", "Bowels by night", TEAM),
        ("no authors", TITLE, []),
        ("same first author", "Vial waste after surgery", ["Okafor N", *STRANGERS]),
        ("same subject", REWORDED, STRANGERS),
    ]
    assert lookalikes([article()], iter(earlier)) == {"reworded", "retitled", "no authors"}


def test_lookalikes_cover_every_version_of_a_record() -> None:
    assert lookalikes([unlike(also=[preprint()])], [("old", TITLE, TEAM)]) == {"old"}


def test_trials_of_one_platform_are_told_apart_by_their_drugs() -> None:
    a = preprint(title=f"Heparin and {TITLE}", abstract=f"{ABSTRACT} All had heparin.")
    b = article(title=f"Convalescent plasma and {TITLE}", abstract=f"{ABSTRACT} All had convalescent plasma.")
    assert verdict(a, b) == "doubt"
