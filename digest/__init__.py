"""A weekly digest of new PubMed papers and bioRxiv/medRxiv preprints."""
