import pytest

from digest.model.ids import parse_id
from digest.text.gist import gist
from digest.text.markup import clean_preprint_abstract


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("TGF-{beta} at 5 {+/-} 1 {degrees}C, n [&ge;] 3", "TGF-β at 5 ± 1 °C, n ≥ 3"),
        ("If p<0.05 and x>2, <i>then</i> stop.", "If p<0.05 and x>2, then stop."),
        ("AimSGLT2 matters. ResultsInsulin fell.", "Aim: SGLT2 matters.\nResults: Insulin fell."),
        ("We present DesignKit and AIM2.", "We present DesignKit and AIM2."),
        (
            'Done. O_FIG O_LINKSMALLFIG WIDTH=200 SRC="a.gif" ALT="F">\norg.highwire.dtl.DTLVardef@1 M_FIG C_FIG',
            "Done.",
        ),
        ("HighlightsO_LIOne thing.C_LIO_LIAnother.C_LI", "Highlights\nOne thing.\nAnother."),
        ("The set {a, b} stays.", "The set {a, b} stays."),
    ],
)
def test_markup_residue(raw, clean):
    assert clean_preprint_abstract(raw) == clean


@pytest.mark.parametrize(
    ("abstract", "expected"),
    [
        ("AIM: We asked this.\nCONCLUSIONS: It works well.\nFUNDING: A fund paid.", "It works well."),
        ("We asked this. We did that. Conclusions: It works well.", "It works well."),
        (
            "We asked this. E. coli grew fast. It works well. Code is available at http://x.",
            "E. coli grew fast. It works well.",
        ),
        ("BackgroundWe asked this.ConclusionsIt works well.", "It works well."),
        (None, ""),
    ],
)
def test_the_gist_is_the_abstract_s_own_conclusion(abstract, expected):
    assert gist(abstract) == expected


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        (" pmid: 123 ", "PMID:123"),
        ("https://pubmed.ncbi.nlm.nih.gov/123/?from=x", "PMID:123"),
        ("https://pmc.ncbi.nlm.nih.gov/articles/PMC45/", "PMC45"),
        ("https://www.biorxiv.org/content/10.64898/2026.01.02.345v2.full.pdf", "10.64898/2026.01.02.345"),
        ("(doi:10.1016/S0140-6736(20)30183-5).", "10.1016/S0140-6736(20)30183-5"),
    ],
)
def test_identifiers_as_people_paste_them(pasted, expected):
    assert parse_id(pasted) == expected
