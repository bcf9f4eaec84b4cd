# Everything here is invented: the drug, the gene, the findings, the journals, the names and the identifiers.
articles:
  - pmid: 999000001
    entered: 2026-05-19
    doi: 10.5555/invented.001
    journal: Journal of Invented Results
    authors: [Example A, Sample B, Specimen C]
    title: Exemplinib shrinks every tumour in a single dose.
    abstract: >-
      We gave one dose of exemplinib to twelve mice with DEMO1-mutant grafts and measured the grafts a week later.
      Every graft had vanished. A single dose may be all that is needed.
    notices:
      - {type: RetractionIn, date: 2026-05-28, pmid: 999000020, citation: "Journal of Invented Results. 2026 May 28."}
  - pmid: 999000002
    entered: 2026-05-20
    doi: 10.5555/invented.002
    journal: Imaginary Oncology
    authors: [Mockup D, Dummy E, Placeholder P]
    types: [Review]
    title: "DEMO1 inhibitors after five years: what the first trials taught us."
    abstract: >-
      Three DEMO1 inhibitors have now reached patients. We compare their trials, and ask why responses are common but
      brief. Resistance arises through bypass signalling more often than through new mutations. Combinations should
      therefore be tested early, not after relapse.
  - pmid: 999000003
    entered: 2026-05-22
    published: 2026-04-30
    doi: 10.5555/invented.003
    journal: Fictional Methods
    authors: [Template F, Stub G]
    title: A cheaper matrix for growing lung organoids.
    abstract: >-
      The matrix is the largest cost in growing organoids. We screened forty plant gels. One supports lung organoids for
      twenty passages at a tenth of the usual price.
  - pmid: 999000004
    entered: 2026-05-25
    doi: 10.5555/invented.004
    journal: The Make-Believe Journal of Medicine
    authors: [Example A, Mockup D, Dummy E, Sample B, Template F, Placeholder P, Stub G, Specimen C]
    types: [Randomized Controlled Trial, "Clinical Trial, Phase III"]
    title: Exemplinib or chemotherapy for previously treated DEMO1-mutant lung cancer.
    abstract:
      BACKGROUND: Exemplinib, a covalent DEMO1 inhibitor, showed activity in a phase 2 trial.
      METHODS: We assigned 412 patients to exemplinib or to chemotherapy.
      RESULTS: Median progression-free survival was 7.1 months against 4.2 (hazard ratio 0.61; p<0.001).
      CONCLUSIONS: >-
        Exemplinib delayed progression by three months and caused fewer severe side effects than chemotherapy. Overall
        survival did not differ.
  - pmid: 999000005
    entered: 2026-05-26
    doi: 10.5555/invented.005
    journal: Imaginary Oncology
    authors: [Sample B, Standin H, Mockup D]
    types: [Meta-Analysis]
    title: "Liver injury with DEMO1 inhibitors after immunotherapy: a meta-analysis."
    abstract:
      AIMS: To estimate how often DEMO1 inhibitors injure the liver.
      RESULTS: Among 1,930 patients in eleven trials, 9% had severe injury.
      CONCLUSIONS: >-
        The risk triples when a DEMO1 inhibitor follows immunotherapy within a month. A longer gap appears to be safe.
  - pmid: 999000006
    entered: 2026-05-27
    doi: 10.5555/invented.006
    journal: Pretend Cell
    authors: [Specimen C, Filler I, Placeholder P]
    title: Lineage tracing shows that cells which survive exemplinib are there before treatment.
    abstract: >-
      We barcoded two million tumour cells and followed them through treatment with exemplinib. The same rare lineages
      survived in every replicate. They share a slow-cycling state, not a mutation, and blocking that state doubled the
      time to relapse in mice.
  - pmid: 999000007
    entered: 2026-05-28
    doi: 10.5555/invented.007
    journal: Pretend Cell
    authors: [Filler I, Standin H, Dummy E]
    title: Bypass signalling through MOCK2 drives early resistance to exemplinib.
    abstract: &bypass >-
      Most tumours escape exemplinib within a year. In paired biopsies from 38 patients we find that MOCK2 is amplified
      at relapse in a third. Blocking MOCK2 restores the response in grafts, which makes the pair a candidate for a trial.
  - pmid: 999000008
    entered: 2026-05-29
    doi: 10.5555/invented.008
    journal: Fictional Methods
    authors: [Stub G, Template F, Proxy J]
    title: Drug responses of organoids vary more between laboratories than between patients.
    abstract: >-
      Nine laboratories tested the same twenty organoid lines against the same drugs. Their rankings agreed poorly. A
      shared medium and a fixed seeding density removed most of the disagreement.
  - pmid: 999000009
    entered: 2026-05-29
    doi: 10.5555/invented.009
    journal: Imaginary Oncology
    authors: [Proxy J]
    title: "A rash after exemplinib: a case report."
    abstract: One patient had a rash, which cleared without treatment.
  - pmid: 999000010
    entered: 2026-05-30
    published: 2026-05-02
    doi: 10.5555/invented.010
    journal: Journal of Invented Results
    authors: [Dummy E, Example A]
    title: Food doubles the absorption of exemplinib.
    abstract: >-
      Twenty-four volunteers took the drug fasting and after a meal. Exposure was 2.1 times higher after the meal. Half
      the dose, taken with food, may work as well and cost half as much.
  - pmid: 999000020
    entered: 2026-05-28
    doi: 10.5555/invented.020
    journal: Journal of Invented Results
    types: [Retraction Notice]
    title: "Retraction: Exemplinib shrinks every tumour in a single dose."
preprints:
  - server: biorxiv
    doi: 10.5555/invented.preprint.1
    date: 2026-05-18
    category: cancer biology
    authors: Filler, I.; Standin, H.; Dummy, E.
    title: MOCK2 amplification is a common route of escape from exemplinib
    abstract: *bypass
    published: 10.5555/invented.007
    published_on: 2026-05-28
    journal: Pretend Cell
  - server: medrxiv
    doi: 10.5555/invented.preprint.2
    date: 2026-05-21
    category: oncology
    authors: Proxy, J.; Sample, B.
    title: Who gets exemplinib? Access to DEMO1 testing in forty hospitals
    abstract: >-
      BackgroundA drug helps only those who are tested for its target. ResultsTesting ranged from 31% to 96% of patients.
      ConclusionsWhere a patient is treated matters more than age or stage for whether they are offered exemplinib.
  - server: biorxiv
    doi: 10.5555/invented.preprint.3
    date: 2026-05-26
    category: biochemistry
    authors: Standin, H.; Stub, G.; Specimen, C.
    title: The structure of DEMO1{beta} bound to exemplinib reveals a second pocket
    abstract: >-
      We solved the complex at 1.8 [A]. Binding opens a pocket that is closed in every earlier structure. A fragment
      that fills it keeps its grip on the two commonest resistant mutants.
  - server: biorxiv
    doi: 10.5555/invented.preprint.4
    date: 2026-05-28
    category: genomics
    authors: Template, F.; Filler, I.
    title: Lineage tracing without barcodes, from mitochondrial variants alone
    abstract: >-
      Barcodes cannot be put into patients. We show that variants in mitochondrial DNA recover 87% of known clones in
      barcoded organoids. Ordinary biopsies can therefore be used for lineage tracing.
  - server: biorxiv
    doi: 10.5555/invented.preprint.5
    date: 2026-05-29
    category: ecology
    authors: Mockup, D.
    title: Snails prefer the north side of walls
    abstract: We counted snails on both sides of 300 walls. No watchlist in this demo asks for them.
  - server: medrxiv
    doi: 10.5555/invented.preprint.6
    date: 2026-05-27
    category: oncology
    authors: Example, A.; Proxy, J.; Standin, H.
    title: Tumour DNA in blood at day 14 predicts lasting benefit from exemplinib
    abstract: >-
      BackgroundScans take two months to show whether a drug works. ResultsTumour DNA cleared by day 14 in 44 of 101
      patients. ConclusionsThose who cleared it stayed on exemplinib three times as long. A blood test could spare the
      others weeks of a drug that will not help them.
