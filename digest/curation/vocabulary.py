"""The words of a text that say what it is about, cut to stems."""

import re
from functools import lru_cache

from digest.text.fold import fold

_STOP_WORDS = """
    a about above across after again against all almost along already also although always am among amongst an and
    another any are around as at be became because become been before being below between beyond both but by can
    cannot could did do does done due during each eg either else etc even ever every few for from further had has have
    having he hence her here herein him his how however ie if in into is it its itself just least less many may might
    more moreover most much must neither no nor not now of off often on once only onto or other others our out over
    own per rather s same several she should since so some still such than that the their them then there thereby
    therefore these they this those though through throughout thus to together too toward towards under until up upon
    use used using versus very via vs was we well were what when where whereas whether which while who whom whose why
    will with within without would yet you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_STEM_LENGTH = 6
_SPELLING = re.compile(r"[ao](?=e\w\w)|(?<=\w\wo)u(?=r)|(?<=\w\w[bt])e(?=rs?$)")  # anaemia, tumour, center
_ENDING = re.compile(r"(?<=\w{3})(?:ies|y|e?s|e)$")


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Crude, but on abstracts as good as a real stemmer. Numbers and symbols such as `mir1246` stay whole."""
    if not word.isalpha():
        return word
    return _ENDING.sub("", _SPELLING.sub("", word))[:_STEM_LENGTH]


def stems(text: str) -> list[str]:
    return [stem(word) for word in fold(text).split() if word not in STOP_WORDS]


# The words of any paper on any subject, which editors also exchange freely.
FILLER = frozenset(
    stems(
        """aim analysis approach assess associated background based case change characteristics clinical compared
        conclusion control data decrease demonstrate determine different disease driver effect enable evaluate evidence
        factor feature finding found function group high higher identify impact implication important improve include
        increase indicate influence insight investigate level low lower mechanism mediate method model modulate new
        novel objective observed outcome patient performed potential present promote provide reduce regulate related
        report research result reveal review role show significant specific study suggest total treatment two uncover
        underlie year"""
    )
)
