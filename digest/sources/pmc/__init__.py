"""Full text from PubMed Central."""
