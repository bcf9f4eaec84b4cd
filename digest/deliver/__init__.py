"""Digests as mail."""
