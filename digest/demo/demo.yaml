name: "Exemplinib (a demo: every paper is invented)"
exclude: [case report]
topics:
  - name: Trials and resistance
    keywords: [exemplinib, DEMO1 inhibit*]
  - name: Models and methods
    keywords: [organoid*, lineage tracing]
  - name: People
    authors: [Placeholder P]
