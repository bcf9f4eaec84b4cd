"""The review's loop, over HTTP, with a scripted model that also misbehaves."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from digest.model.ref import ref_of
from tests.world import down

REF = ref_of("PMID:101")
SEARCH = ("search_pubmed", {"query": "zorbin"})


def answer(ref=REF, summary=f"It works [@{REF}]."):
    articles = [{"ref": ref, "note": "The only trial."}]
    return "final_result", {
        "summary": summary,
        "relevant_articles": articles,
        "key_themes": ["Cysts"],
        "research_gaps": ["Dose"],
    }


@pytest.fixture
def review(cli, world, monkeypatch):
    """`script` gets each request, and returns the tool to call or else an HTTP status."""
    requests, scripts = [], []

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            step = scripts[0](requests[-1])
            status, body = step, {"error": {"message": f"Refused {self.headers['Authorization']}"}}
            if not isinstance(step, int):
                call = {
                    "id": f"c{len(requests)}",
                    "type": "function",
                    "function": {"name": step[0], "arguments": json.dumps(step[1])},
                }
                choice = {
                    "index": 0,
                    "finish_reason": "tool_calls",
                    "message": {"role": "assistant", "tool_calls": [call]},
                }
                status, body = (
                    200,
                    {"id": "x", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]},
                )
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    def with_script(script):
        scripts.append(script if callable(script) else lambda _: script.pop(0))
        return cli("review", "zorbin", "--as-of", "2026-05-25"), requests

    world.article()
    world.article()
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("LITDIGEST_MODEL", "scripted")
        monkeypatch.setenv("LITDIGEST_MODEL_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("LITDIGEST_MODEL_KEY", "model-secret")
        yield with_script
        server.shutdown()


def test_each_misstep_is_sent_back_and_none_reaches_the_result(review):
    missteps = [
        (answer(), "Search before"),
        (("search_pubmed", {"query": "a or b"}), "Write OR"),
        (("run_digest", {}), "Unknown tool"),
        (SEARCH, REF),
        (answer(ref="inventedxx"), "inventedxx"),
        (answer(summary="See PMID 99999999."), "99999999"),
        (answer(summary=f'It "cured every single one" [@{REF}].'), "quotation"),
    ]
    ran, requests = review([*(step for step, _ in missteps), answer()])
    for (_, reply), request in zip(missteps, requests[1:], strict=True):
        assert reply in request["messages"][-1]["content"]
    assert "2026-05-25" in requests[0]["messages"][0]["content"]
    assert len(requests[0]["tools"]) == 5 + 1
    [article] = ran.json["relevant_articles"]
    assert (article["title"], article["note"], ran.json["articles_analyzed"]) == (
        "Zorbin study 101",
        "The only trial.",
        2,
    )
    assert (ran.json["key_themes"], ran.json["research_gaps"]) == (["Cysts"], ["Dose"])
    assert "https://pubmed.ncbi.nlm.nih.gov/101/" in ran.json["summary"]


def test_a_model_that_would_search_for_ever_must_answer(review):
    ran, requests = review(lambda request: SEARCH if len(request["tools"]) > 1 else answer())
    assert (ran.code, len(requests) <= 20) == (0, True)


def test_a_model_that_never_answers_fails_after_twenty_turns(review):
    ran, requests = review(lambda _: SEARCH)
    assert (ran.code, ran.out, len(requests)) == (1, "", 20)


def test_a_failed_search_makes_the_review_incomplete(review, world):
    world.faults["details"] = down()
    preprints = ("search_biorxiv", {"query": "a1", "date_from": "2026-05-18", "date_to": "2026-05-24"})
    ran, _ = review([preprints, SEARCH, answer()])
    assert (ran.code, ran.json["complete"]) == (3, False)


def test_the_model_s_key_is_not_shown(review):
    ran, _ = review([401])
    assert (ran.code, "model-secret" in ran.err) == (1, False)


def test_a_missing_extra_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "digest.agents.reviewer", None)
    assert "litdigest[review]" in cli("review", "x").err
