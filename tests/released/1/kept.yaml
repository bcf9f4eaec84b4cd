# yaml-language-server: $schema=watchlist.schema.json
# See what the terms find with `litdigest watch preview`, and make a digest with `litdigest run`.

id: 2494dac4b673  # names this watchlist's history: keep it if you rename the file, change it in a copy
name: kept
to: [a@example.org, b@example.org]  # who gets the mail from `litdigest run --send`

# A paper is reported if its title or abstract holds any of these. Plurals are not implied:
# `inhibitor*` finds both forms.
keywords: [zorbin]

# exclude: [case report]              # leave out papers that hold any of these
# liked: [PMID:34161704]              # papers like these rank higher
# sources: [pubmed, biorxiv, medrxiv]

# For a digest in sections:
# topics:
#   - name: Resistance
#     keywords: [sotorasib, KRAS G12C]
#     require: [resistan*]            # a paper must also hold one of these
#   - name: People
#     authors: [Awad MM]
#   - name: Bypass signalling
#     symbols: [MET]                  # counts only with these capitals
#     query: (SHP2[tiab] OR SOS1[tiab]) AND KRAS[ti]
