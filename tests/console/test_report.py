import json
import shutil

import pytest
from typer.testing import CliRunner

from godel import BadInput
from godel.cli import app_for
from godel.clock import now
from godel.console import report_page, write_report
from godel.demo.corpus import Request, requests, write
from godel.message import short
from godel.night.log import record_night
from godel.service import edit, erasure, history
from godel.service.nights import refit_now
from godel.service.report import report
from godel.service.review import Review
from godel.service.submissions import submit
from godel.store import Store
from godel.store.ledger import Ledger
from godel.store.tables import examples
from godel.store.tables.nights import Night
from godel.trials import slice_reads
from godel.trials.adopter import Adopter
from tests.helpers import crew_for, one_turn


@pytest.fixture(scope="module")
def _morning(_plain, tmp_path_factory):
    """After a night in which an adapter won and a rule lost."""
    home = shutil.copytree(_plain, tmp_path_factory.mktemp("morning") / "home")
    with Store(home) as store:
        started, lines = now(), [one_turn(store, "adapter"), one_turn(store, "rule")]
        assert [line.outcome for line in lines] == ["adopted", "refused"]
        record_night(store, Night(started=started, trials=2, adoptions=1, reason="time ran out"))
    return home


@pytest.fixture
def morning(_morning, tmp_path):
    with Store(shutil.copytree(_morning, tmp_path / "morning")) as store:
        yield store


def test_it_tells_what_the_night_tried_and_what_that_changed(morning):
    data, (first, won, lost) = report(morning), morning.ledger.lines()
    assert [(entry.number, entry.verdicts) for entry in data.entries] == [(2, won.verdicts), (3, lost.verdicts)]
    details = history.details(morning, won)
    assert (data.entries[0].fixed.count, data.entries[0].broken.count) == (len(details.fixed), len(details.broken))
    assert [point.summary for point in data.by_night] == [first.summary, won.summary]
    assert [ancestor.variant for ancestor in data.lineage] == [short(won.variant), short(first.variant)]
    assert data.budget.left == pytest.approx(0.05 - 0.016 - 0.002)
    assert data.budget.next_levels["rule"] == pytest.approx(0.004 / 6)
    labels = {example.text: example.route for example in examples.training_examples(morning.db)}
    assert data.confusions and all(pair.example in labels and pair.route != pair.went_to for pair in data.confusions)
    page = report_page(data)
    assert "tried 2 changes and adopted 1" in page
    assert all(verdict.reason.split(":")[0] in page for verdict in won.verdicts + lost.verdicts)


def test_it_shows_live_figures_once_there_are_any_and_an_import_that_is_left_out(assistant, tmp_path):
    rows = requests(slice(0, 26), fillings=3)
    truth = {row.text: row.label for row in rows}
    with Store(assistant) as store:
        assert 'id="live"' not in report_page(report(store))
        edit.observe(store, write(tmp_path / "traffic.jsonl", rows))
        for question in Review(store).questions(20):
            if question.kind == "audit":
                edit.teach(store, question.text, truth[question.text])
        known = [Request(row.text, "get_news", row.family) for row in requests(slice(0, 10), fillings=1)]
        edit.add(store, [write(tmp_path / "<b>spoilt.jsonl", known)])
        refit_now(store)
        data = report(store)
    page, accuracy = report_page(data), data.status.live.accuracy
    assert f"{accuracy.low:.0%} to {accuracy.high:.0%}" in page.partition('id="live"')[2].partition("</div>")[0]
    assert "&lt;b&gt;spoilt.jsonl" in page and "is left out" in page


def test_a_rollback_and_missed_nights_show(morning):
    Adopter(morning).rollback()
    record_night(morning, Night(started=now(), missed=True, reason="the gate is shut: on battery"))
    data = report(morning)
    assert (data.entries[0].outcome, [ancestor.number for ancestor in data.lineage]) == ("rolled_back", [1])
    assert data.by_night[-1].variant == data.status.variant
    assert (data.last_night.trials, data.missed_since) == (2, 1)
    assert "on battery" in report_page(data)


def test_it_shows_only_the_stored_test_figure_and_marks_the_fourth_stale(morning):
    assert "not read" in report_page(report(morning))
    assert slice_reads.reads_counted(morning) == 0
    for reads in range(1, 5):
        figure, data = slice_reads.read_test_slice(morning), report(morning)
        page = report_page(data).partition('id="test"')[2].partition("</div>")[0]
        assert (data.status.test, data.status.test_reads) == (figure, reads)
        assert f"{figure.accuracy:.1%}" in page
        assert ("stale" in page, data.status.test.stale) == (reads == 4, reads == 4)


def test_a_forgotten_text_and_damaged_evidence_leave_the_rest_standing(morning):
    before = report(morning)
    gone = {before.entries[0].fixed.first[0], before.confusions[0].example}
    for text in gone:
        erasure.forget(morning, text)
    (morning.home / "artefacts" / morning.ledger.line(3).evidence).write_bytes(b"damaged")
    after = report(morning)
    assert not any(json.dumps(text) in json.dumps(after.model_dump(mode="json")) for text in gone)
    assert "is damaged" in report_page(after)


def test_what_is_pending_or_waits_for_approval_shows(plain, tmp_path):
    (tmp_path / "echo.py").write_text("def echo(word):\n    return word\n")
    examples = [{"command": "echo", "arguments": {"word": word}, "returns": word} for word in "abc"]
    (tmp_path / "echo.json").write_text(json.dumps({"name": "echo", "description": "Echoes.", "examples": examples}))
    with Store(plain) as store:
        assert "Nothing is pending" in report_page(report(store))
        draft = submit(store, "app", tmp_path / "echo.py", contract=tmp_path / "echo.json", vouched=True)
        crew = crew_for(store)
        trial = crew.propose(crew.plan("adapter").turn.but(level=1e-300))
        crew.conclude(trial, crew.judge(trial))
        crew.make_pending(trial)
        data = report(store)
    waiting = report_page(data.but(status=data.status.but(inert=["core idler"]))).partition("</section>\n\n<section")[2]
    waiting = waiting.partition("</section>")[0]
    assert all(words in waiting for words in (f"godel approve {draft.number}", "leads without proof", "core idler"))
    assert data.budget.left == pytest.approx(0.05 - 0.005)


def test_a_ledger_of_ten_thousand_lines_is_not_read_through(morning, monkeypatch):
    refusal = morning.ledger.line(3).but(key=None, level=None, time="2020-01-01T03:00:00+00:00")
    with morning.writing():
        for number in range(10_000):
            morning.ledger.append(refusal.but(time=now()) if number >= 9_000 else refusal)
    select, read = Ledger._select, []
    monkeypatch.setattr(Ledger, "_select", lambda *query: read.extend(found := select(*query)) or found)
    data = report(morning)
    assert (len(data.entries), data.entries_left_out > 0) == (40, True)
    assert len(read) < 500
    assert len(report_page(data)) < 200_000


def test_the_command_writes_a_page_for_the_owner_alone_or_prints_its_data(store, tmp_path):
    page = tmp_path / "godel-report.html"
    page.write_text("old")
    assert CliRunner().invoke(app_for([]), ["report", "--home", str(store.home)]).exit_code == 0
    assert (page.stat().st_mode & 0o777, "No night has run yet" in page.read_text()) == (0o600, True)
    printed = json.loads(CliRunner().invoke(app_for([]), ["report", "--home", str(store.home), "--json"]).stdout)
    assert (printed["status"]["routes"], printed["entries"][0]["axis"]) == (4, "init")
    for path in (store.home / "godel.db", tmp_path / "nowhere/a.html"):
        with pytest.raises(BadInput, match=r"name an \.html file"):
            write_report(report(store), path)
