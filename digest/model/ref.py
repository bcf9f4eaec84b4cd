"""The short name by which a model cites a record."""

import base64
import hashlib
from functools import lru_cache


@lru_cache(maxsize=1 << 14)
def ref_of(paper_id: str) -> str:
    """50 bits of a hash: the same on every machine, and so sparse that a typo names nothing."""
    return base64.b32encode(hashlib.sha256(paper_id.lower().encode()).digest()).decode()[:10].lower()
