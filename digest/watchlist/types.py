"""PubMed's commoner publication types, to catch a filter that would never apply."""

_NAMES = """
    Address; Biography; Case Reports; Classical Article; Clinical Conference; Clinical Study; Clinical Trial;
    Clinical Trial Protocol; Clinical Trial, Phase I; Clinical Trial, Phase II; Clinical Trial, Phase III;
    Clinical Trial, Phase IV; Comment; Comparative Study; Congress; Controlled Clinical Trial; Dataset; Editorial;
    English Abstract; Equivalence Trial; Evaluation Study; Expression of Concern; Guideline; Historical Article;
    Interview; Introductory Journal Article; Journal Article; Lecture; Letter; Meta-Analysis; Multicenter Study;
    Network Meta-Analysis; News; Newspaper Article; Observational Study; Patient Education Handout; Personal Narrative;
    Portrait; Practice Guideline; Pragmatic Clinical Trial; Preprint; Published Erratum; Randomized Controlled Trial;
    Retracted Publication; Retraction Notice; Review; Scoping Review; Systematic Review; Technical Report; Twin Study;
    Validation Study; Video-Audio Media
"""
PUBLICATION_TYPES = [name.strip() for name in _NAMES.split(";")]
