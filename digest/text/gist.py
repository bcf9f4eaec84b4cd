"""An abstract's own conclusion, in a sentence or two."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

COMFORTABLE_LENGTH = 380
_LABEL = re.compile(r"([A-Z][A-Za-z,&/'’ -]{1,50}): (.*)")
_CONCLUDES = re.compile(r"(?i)conclu|interpretation")
_RUN_IN_CONCLUSION = re.compile(r"(?<=[.)%]) (?=(?:Conclusions?|CONCLUSIONS?|Interpretation)[\w /]{0,20}: )")
_FUSED_CONCLUSION = re.compile(r"(?<=[.)%]) ?(Conclusions?)(?=[A-Z])")
_AFTERWORD = re.compile(
    r"(?i)summary|significance|importance|highlight|graphical|availab|contact|funding|regist|supplement|context|"
    r"key ?(point|word|message)|teaser|statement|synopsis|in brief|level of evidence|ethic|disclosure|abbreviation"
)
_NOT_A_FINDING = re.compile(
    r"(?i)https?://|www\.|©|copyright|\bfunded by\b|\bregist(ered|ration)\b|PROSPERO|\bNCT\d|available (at|from|on)\b|"
    r"^keywords|level of evidence|video abstract|rights reserved|published by|creative commons|database record"
)
_SENTENCE_END = re.compile(
    r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!\bvs\.)(?<!\bal\.)(?<!e\.g\.)(?<!i\.e\.)(?<!Fig\.)(?<!\bSt\.) (?=[A-Z(]|[a-z]+[A-Z])"
)


@lru_cache(maxsize=1024)
def gist(abstract: str | None) -> str:
    lines = _RUN_IN_CONCLUSION.sub("\n", _FUSED_CONCLUSION.sub(r"\n\1: ", abstract or "")).splitlines()
    parts = [(m[1], m[2]) if (m := _LABEL.fullmatch(line)) else ("", line) for line in lines]
    concluding = next((text for label, text in parts if _CONCLUDES.search(label)), "")
    if conclusion := _two_findings(_SENTENCE_END.split(concluding)):
        return _fitting(conclusion, keep=0)
    end = next((n for n, (label, _) in enumerate(parts) if n and _AFTERWORD.search(label)), len(parts))
    prose = [text for _, text in parts[:end] if len(text) > 150] or [text for _, text in parts[:end]]
    backwards = (sentence for text in reversed(prose) for sentence in reversed(_SENTENCE_END.split(text)))
    return _fitting(_two_findings(backwards)[::-1], keep=-1)


def _two_findings(sentences: Iterable[str]) -> list[str]:
    return list(islice((each for each in sentences if each.count(" ") > 1 and not _NOT_A_FINDING.search(each)), 2))


def _fitting(sentences: list[str], keep: int) -> str:
    both = " ".join(sentences)
    return both if len(both) <= COMFORTABLE_LENGTH else sentences[keep]
