"""A short name for a text, which changes when the text does."""

import hashlib


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
