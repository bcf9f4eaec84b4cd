"""bioRxiv and medRxiv, which share one API."""
