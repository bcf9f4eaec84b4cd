"""Searching and fetching on demand, refs and citations."""
