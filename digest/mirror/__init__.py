"""Keep a knowledge base true to a PubMed query."""
