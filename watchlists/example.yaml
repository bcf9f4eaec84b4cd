# yaml-language-server: $schema=watchlist.schema.json
# A lab that studies nutrition and the microbiome, and keeps an eye on methods.
name: Nutrition and the microbiome
exclude: [case report]
topics:
  - name: Gut microbiota
    keywords: [gut microbiota, gut microbiome, short-chain fatty acid*]
  - name: Vitamin D
    keywords: [vitamin D, cholecalciferol, 25-hydroxyvitamin D]
  - name: Methods
    keywords: [single-cell, CRISPR, machine learning]
    require: [microb*, intestin*, metabol*, diet*]
    weight: 0.7
