import json
import shlex
import subprocess
import sys

from digest.installation import command
from tests.standin.server import SHARED


def test_linking():
    scoring = [sys.executable, "-B", SHARED / "score.py", "links", "--command", shlex.join(command())]
    score = json.loads(subprocess.check_output(scoring))
    assert score["recall"] >= 0.95
    assert score["recall_with_hints"] >= 0.985
    assert score["false_merges"] <= 0.005
    assert score["records_lost"] == 0


def test_ranking():
    scoring = [sys.executable, "-B", SHARED / "score.py", "ranking", "--command", shlex.join(command()), "--seeds", "2"]
    score = json.loads(subprocess.check_output(scoring).splitlines()[-1])
    assert score["ndcg20"] > 0.557  # the baseline; docs/measurements.md has the figures for all five seeds
    assert score["auc"] > 0.832
