"""Every face and the judges get the same decision."""

import json
import shlex

import numpy as np
import pytest

import godel as package
from godel import Router
from godel.corpus.terms import terms_of
from godel.demo.corpus import Request, requests, write
from godel.parts import crossfit
from godel.parts.fold import fit_council
from godel.runtime.decide import decide
from godel.runtime.model import Model
from godel.runtime.request import Request as Sent
from godel.service import edit
from godel.service.explain import explain
from godel.service.status import status
from godel.settings import load_settings
from godel.store import Store
from tests.helpers import UNRELATED, crew_for, godel, godel_json
from tests.server.serving import serving

FORBIDDEN = [Request(f"do not {verb} the front door", "lock_door", verb) for verb in ("lock", "bolt", "secure")]
TOLD = Request("why did you lock the front door", None, "why")
ROWS = [*requests(slice(12, 16)), *FORBIDDEN, Request("lock", "lock_door", "lock"), TOLD]


@pytest.fixture
def store(assistant):
    (assistant / "godel.toml").write_text("[abstention]\ntarget_precision = 0.92\n")
    with Store(assistant) as opened:
        yield opened


def files_of(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and not path.name.startswith("cache")}


def test_every_public_name_can_be_imported():
    assert all(getattr(package, name).__name__ == name for name in package.__all__)


def test_eval_route_python_http_and_explain_agree_under_cautions_and_a_target(store, tmp_path):
    texts = [row.text for row in ROWS]
    with Router.open(store.home) as router:
        decisions = router.route_many(texts)
    as_json = [json.loads(decision.model_dump_json()) for decision in decisions]
    assert {(one.reason, one.route is None) for one in decisions} == {
        (None, False),
        ("unsure", False),
        ("unsure", True),
        ("no_fit", True),
        ("forbidden", True),
        ("not_a_request", True),
    }
    assert godel_json(store.home, "route", "--file", "-", input="\n".join(texts)) == as_json
    with serving(store.home) as client:
        assert client.post("/route", json={"texts": texts}).json()["decisions"] == as_json
    assert [explain(store, text).decision for text in texts[-6:]] == decisions[-6:]
    (scored,) = godel_json(store.home, "eval", write(tmp_path / "rows.jsonl", ROWS))
    right, ready = np.array([(one.route == row.label, one.ready) for one, row in zip(decisions, ROWS, strict=True)]).T
    figures = [scored[name] for name in ("rows", "accuracy", "coverage", "precision")]
    assert figures == pytest.approx([len(ROWS), right.mean(), ready.mean(), right[ready].mean()], abs=1e-4)
    for one in decisions:
        assert [call.route for call in one.calls] == [one.route] * bool(one.route) and one.ready == (one.reason is None)


def test_the_judges_score_what_decide_gives_from_each_folds_fit(store, tmp_path, monkeypatch):
    edit.add(store, [write(tmp_path / "rows.jsonl", ROWS)])
    crew, terms, calls, calibrations = crew_for(store), terms_of(store.db, load_settings(store.home)), {}, []
    fit_fold, calibrate = crossfit.fit_fold, crossfit.calibrate
    monkeypatch.setattr(crossfit, "fit_fold", lambda *call: calls.update({call[3]: call}) or fit_fold(*call))
    monkeypatch.setattr(crossfit, "calibrate", lambda *call: calibrations.append(calibrate(*call)) or calibrations[-1])
    trial = crew.propose(crew.plan("refit").turn)
    stored = crossfit.Decisions.decode(trial.artefacts[trial.variant.decisions])
    judged = stored.answers(terms)._replace(ready=stored.answers(terms).ready & stored.complete)
    model, reasons = Model(store.in_force(), store.artefacts.get), set()
    encoder = model.council.stages["encoder"]
    for fold in range(5):
        recipe, data, readings, *_ = calls[fold]
        model.council, model.calibration = fit_council(recipe, data, data.rows(readings), fold), calibrations[fold]
        model.council.stages["encoder"], rows = encoder, np.flatnonzero(data.folds == fold)
        served = decide(model, terms, list(map(Sent, data.texts_at(rows))))
        names = [terms.routes[route].name if route else None for route in judged.route[rows].tolist()]
        assert [(one.route, one.ready) for one in served] == list(zip(names, judged.ready[rows].tolist(), strict=True))
        untargeted = decide(model, terms.without_target(), list(map(Sent, data.texts_at(rows))))
        reasons |= {one.reason for one in served} | {
            "target" for pair in zip(served, untargeted, strict=True) if pair[0] != pair[1]
        }
    assert {"forbidden", "target"} <= reasons


def test_the_figure_on_the_examples_follows_the_target_without_a_refit(store):
    strict = status(store).out_of_fold
    (store.home / "godel.toml").write_text("")
    assert status(store).out_of_fold == store.ledger.line(1).summary
    assert strict.accuracy < status(store).out_of_fold.accuracy


def test_eval_gives_figures_by_route_and_confusions_and_with_explain_stores_nothing(assistant, tmp_path):
    (assistant / "godel.toml").write_text("[traffic]\nlog_requests = true\n")
    rain, before = "will it rain tomorrow", files_of(assistant)
    rows = [(rain, "Get Weather"), (f"{rain} here", "get_news"), (UNRELATED[0], "OOS"), (UNRELATED[1], "mystery")]
    file = write(tmp_path / "rows.jsonl", [Request(text, label, text) for text, label in rows])
    (scored,) = godel_json(assistant, "eval", file, "--none-label", "oos")
    assert (scored["accuracy"], scored["unknown_labels"]) == (0.5, {"mystery": 1})
    by_route = {label: one["accuracy"] for label, one in scored["routes"].items()}
    assert by_route == {"(none)": 1, "get_news": 0, "get_weather": 1, "mystery": 0}
    assert scored["confusions"][0] == {
        "label": "get_news",
        "route": "get_weather",
        "rows": 1,
        "example": f"{rain} here",
    }
    assert "get_news -> get_weather" in godel(assistant, "eval", file).stdout
    assert "Nearest examples" in godel(assistant, "explain", rain).stdout
    assert files_of(assistant) == before


@pytest.mark.parametrize(
    ("text", "decided_by"),
    [
        ("will it rain tomorrow", "confidence"),
        ("do not lock the front door", "caution"),
        ("schließ bitte die Haustür ab", "reading"),
        ("-- zzqk vvrt; $(true)", "none examples"),
    ],
)
def test_explain_names_what_decided_and_its_command_changes_the_answer(store, text, decided_by):
    found = explain(store, text)
    assert (found.decided_by, set(found.opinions), len(found.nearest)) == (decided_by, {"probe", "word", "trigram"}, 5)
    assert godel(store.home, *shlex.split(found.commands[0])[1:]).returncode == 0
    after = explain(store, text)
    assert after.decided_by == "taught" and after.decision.route != found.decision.route
