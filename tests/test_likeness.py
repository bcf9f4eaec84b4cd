import pytest

from digest.curation.likeness import closest, likeness
from digest.model.record import Record


def paper(title: str, abstract: str | None = None) -> Record:
    return Record(id=title, title=title, abstract=abstract, date="2026-06-01", server="pubmed", url="u")


GLIA = paper("Enteric glia pace gut motility")
MORE_GLIA = paper("Enteric glia and gut motility in sepsis")
CORAL = paper("Coral bleaching on warming reefs")
MORE_CORAL = paper("Bleaching spares deep coral reefs")
TAX = paper("Sugar taxes curb soda sales")


def test_no_feedback_gives_no_opinion() -> None:
    assert likeness([GLIA, TAX], []) == [0.0, 0.0]
    assert likeness([], [GLIA]) == []


def test_a_like_lifts_similar_papers() -> None:
    similar, unrelated = likeness([MORE_GLIA, TAX], [GLIA])
    assert 1 >= similar > unrelated == 0


def test_a_dislike_alone_sinks_similar_papers() -> None:
    similar, unrelated = likeness([MORE_GLIA, TAX], [], [GLIA])
    assert -1 <= similar < unrelated == 0


def test_a_liked_paper_may_be_among_the_records() -> None:
    assert likeness([MORE_GLIA, TAX, GLIA], [GLIA])[:2] == pytest.approx(likeness([MORE_GLIA, TAX], [GLIA]))


def test_a_minor_interest_counts_beside_many_likes() -> None:
    liked = [CORAL, *(paper(f"Enteric glia express gene{number}") for number in range(30))]
    glia, coral, tax = likeness([MORE_GLIA, MORE_CORAL, TAX], liked)
    assert min(glia, coral) > tax


def test_a_dislike_on_a_liked_subject_counts_only_for_what_differs() -> None:
    records = [paper("Enteric glia in sepsis"), paper("Enteric glia in ageing"), TAX]
    disliked = [paper("Enteric glia during sepsis")]
    sepsis, ageing, tax = likeness(records, [GLIA], disliked)
    assert ageing > max(sepsis, tax)


def test_the_title_counts_more_than_the_abstract() -> None:
    in_title, in_abstract = likeness([paper("Glia", "Sepsis"), paper("Sepsis", "Glia")], [GLIA])
    assert in_title > in_abstract


def test_plurals_and_spellings_match() -> None:
    assert likeness([paper("Tumours")], [paper("Tumor")])[0] > 0


def test_neighbours_lend_their_vocabulary() -> None:
    crowd = [paper(f"Filler{number}") for number in range(20)]
    bridge = paper("Enteric glia in the myenteric plexus")
    indirect, unrelated, *_ = likeness([paper("The myenteric plexus"), TAX, bridge, *crowd], [GLIA])
    assert indirect > unrelated


def test_a_paper_without_words_scores_nothing() -> None:
    assert likeness([paper("…")], [paper("The")], [paper("?")]) == [0.0]


def test_closest_names_the_most_similar_liked_paper() -> None:
    assert closest(MORE_GLIA, [CORAL, paper("Enteric glia in culture"), GLIA]) == GLIA


def test_closest_needs_more_than_stock_phrases() -> None:
    stock = "This study shows significant effects. The results suggest a novel role."
    assert closest(paper("Sugar taxes", stock), [paper("Coral reefs", stock)]) is None
    assert closest(TAX, []) is None


def test_no_paper_is_closest_to_a_version_of_itself() -> None:
    assert closest(MORE_GLIA.replace(also=[GLIA]), [GLIA, MORE_GLIA]) is None
