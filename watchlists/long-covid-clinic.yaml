# yaml-language-server: $schema=watchlist.schema.json
# A librarian's alert for a clinic: the evidence that could change care, and no opinion pieces.
name: Long COVID clinic
# to: [clinic@example.org]
sources: [pubmed, medrxiv]
skip_types: [Editorial, Comment, News]
topics:
  - name: Long COVID
    keywords: [long COVID, post-COVID condition*, post-acute sequelae of SARS-CoV-2]
    mesh: [Post-Acute COVID-19 Syndrome]
    weight: 2
  - name: Vaccines and antivirals
    keywords: [COVID-19]
    require: [vaccine effectiveness, nirmatrelvir, molnupiravir]
