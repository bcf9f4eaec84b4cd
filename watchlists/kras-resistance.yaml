# yaml-language-server: $schema=watchlist.schema.json
# One researcher's project: a few drugs, the people in the field, and one exact query.
name: KRAS resistance
exclude: [case report]
liked: [PMID:34161704]
topics:
  - name: G12C inhibitors
    keywords: [sotorasib, adagrasib, divarasib, KRAS G12C, pan-RAS inhibit*]
    weight: 2
  - name: Bypass signalling
    query: (SHP2[tiab] OR SOS1[tiab]) AND KRAS[tiab]
  - name: MET amplification
    symbols: [MET]  # the gene, not the verb
    require: [KRAS]
  - name: People
    authors: [Awad MM, Shokat KM]
