"""The literature services: pacing, retry and cache, then a client and a pure parser for each."""
