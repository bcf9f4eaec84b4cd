"""Digests as pages and exports."""
