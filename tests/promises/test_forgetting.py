"""After `forget`, no file holds the text, a word that only it had, or a feature or vector of either."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
from typer.testing import CliRunner

from godel import BadInput, Router, Skills
from godel.arrays import unpack
from godel.axes import AXES
from godel.cli import app_for
from godel.corpus.values import known_values
from godel.night.rotation import turn_for
from godel.parts.decisions import Decisions
from godel.runtime.arguments.known.lists import KnownValue, ValueList
from godel.runtime.arguments.marks import Annotation
from godel.runtime.blocks import load_weights
from godel.runtime.model import Model
from godel.service import edit, erasure, imports, loading, nights, values
from godel.service.backup import back_up
from godel.service.report import report
from godel.service.rollback import roll_back
from godel.service.skills import record_file
from godel.service.status import status
from godel.service.verify import verify
from godel.store import Store
from godel.store.app_data import app_data
from godel.store.scratch import BACKUP, backup_scratch
from godel.store.tables.episodes import find_episode
from godel.store.tables.examples import all_examples
from godel.store.tables.routes import all_routes
from godel.trials.adopter import Adopter
from godel.trials.budget import Budget
from tests.corpus.annotated import give, marked
from tests.helpers import SMALL, crew_for, in_place_of_ray, one_refit, one_turn, program, submit, write_csv
from tests.traces import files_with, marks_of, traces

WORD = "qzjxv7wkq"
TEXT = f"Do not mail the code {WORD} to my bank"


def learn(store):
    edit.teach(store, TEXT, "email")
    assert one_refit(store).outcome == "adopted"


def run(store, *arguments):
    return CliRunner().invoke(app_for(arguments), [*arguments, "--home", str(store.home)])


def night(store, monkeypatch, axis="refit"):
    in_place_of_ray(monkeypatch, crew_for(store))
    with nights.night(store, skip_gate=True, axis=axis) as ended:
        assert not ended.failures
        return [(line.axis, line.outcome) for line in ended.lines]


def arrays_on_disk(store):
    """Of every part, whether or not this test has heard of it. Out-of-fold decisions hold ids alone."""
    found = set()
    for path in (store.home / "artefacts").iterdir():
        try:
            arrays = unpack(path.read_bytes())
        except Exception:
            continue
        found |= set() if "example" in arrays else {(name, array.tobytes()) for name, array in arrays.items()}
    with closing(sqlite3.connect(store.home / "cache.db")) as cache:
        return found | set(cache.execute("SELECT key, data FROM probes UNION SELECT key, data FROM checkpoints"))


def weights(store):
    return {name: array.tobytes() for name, array in load_weights(store.in_force(), store.artefacts.get).items()}


def look_up(about):
    if WORD in about:
        raise KeyError(about)
    return "nothing"


def test_no_byte_of_the_workspace_gives_the_text_away(store, save, tmp_path):
    home, untouched = store.home, weights(store)
    marks = marks_of(store, TEXT, WORD)
    rows = write_csv(tmp_path / "rows.csv", [(TEXT, "email", f"Such as: {TEXT}")], ("text", "label", "description"))
    calls = [{"tool": "look_up", "arguments": {"about": "bank"}, "result": {"notes": [f"x\n{TEXT.upper()}!", WORD]}}]
    episodes = save("episodes.json", [{"request": text, "calls": calls, "success": True} for text in (TEXT, "notes?")])
    edit.add(store, [rows])
    edit.observe(store, save("requests.txt", TEXT))
    record_file(store, episodes)
    learn(store)
    with Skills(home) as skills:
        skills.register(look_up, read_only=True)
    assert submit(store, f"def run(): return 'a\\n{WORD}'", name="tell").outcome == "adopted"
    assert WORD in submit(store, f"def run(): return call('look_up', about={TEXT!r})").verdicts[1].reason
    one_refit(store)
    store.cache.save_checkpoint("a stopped trial 0", TEXT.encode())
    with app_data(home, "list") as data:
        data["items"] = json.dumps(["milk", TEXT])
    (home / "night.log").write_text(f"a server printed {TEXT}\nand more\n")
    save("home/.init-killed/godel.db", TEXT)
    save(f"{BACKUP}killed/godel.db", TEXT)
    (home / f"{BACKUP}killed").symlink_to(tmp_path / f"{BACKUP}killed")
    assert traces(home, marks) >= {"text", "features", "fingerprints", "vectors"}

    erased = erasure.forget(store, f"  {TEXT.lower()}")

    assert (erased.left, erased.programs) == ([], ["skill tell"]) and not (tmp_path / f"{BACKUP}killed").exists()
    assert traces(home, marks) == set()
    assert verify(store).problems == [] and report(store).entries
    assert find_episode(store.db, 2).calls[0].result == {"notes": ["x\n(forgotten)!", "(forgotten)"]}
    assert (home / "night.log").read_text() == "a server printed (forgotten)\nand more\n"
    # The same files again, an undo, and every rollback.
    edit.add(store, [rows])
    edit.observe(store, tmp_path / "requests.txt")
    record_file(store, episodes)
    imports.undo(store, 3)
    for number in (2, 3):
        assert roll_back(store, number)[1].outcome == "adopted"
        assert not store.in_force().programs and verify(store).problems == []
    assert traces(home, marks) == set()
    assert weights(store) == untouched
    back_up(home, tmp_path / "after.tar")


def test_no_annotation_schema_or_list_of_values_gives_the_text_away(store):
    marks, other = marks_of(store, TEXT, WORD), "mail the usual to Ann"
    schema = {"description": TEXT, "properties": {"code": {"enum": [WORD, "x"], "default": WORD}, "to": {}}}
    codes = ValueList((KnownValue(WORD), KnownValue("x", (WORD, "y"), {"like": TEXT})), False, (f"{WORD}.",))
    rows = (
        (TEXT, marked(TEXT, {"code": WORD}, code=WORD)),
        (other, marked(other, {"code": WORD, "to": "Ann"}, to="Ann")),
    )

    def add():
        give(store, "a", *rows, label="email", schemas={"email": schema}, value_lists={"code": codes}, state=None)

    add()
    values.set_values(store, "to", Path("-"), f"Ann\nJo {WORD.title()}")
    assert one_refit(store).outcome == "adopted"
    erased = erasure.forget(store, TEXT)
    assert (erased.left, erased.changed) == ([], {"annotation": 1, "known value": 4, "schema": 1})
    add()
    assert traces(store.home, marks) == set() and verify(store).problems == []
    assert [one.value for one in values.show_values(store, "to")[1]] == ["Ann"]
    assert known_values(store.db)["code"].values == (("x", ("y",), {}),)
    assert all_examples(store.db)[-1].annotation == marked(other, {"to": "Ann"}, to="Ann")


def test_a_value_that_no_text_has_is_forgotten_with_the_fits_that_may_have_seen_it(store):
    give(store, "a", ("mail it", None), label="email", value_lists={"to": ValueList((KnownValue(WORD),))})
    before = store.in_force().digest
    assert erasure.forget(store, WORD).changed == {"known value": 1}
    assert not files_with(store.home, WORD) and store.in_force().digest != before


def test_a_stand_in_keeps_the_rows_whose_arguments_were_undone(store):
    rows = [(text, Annotation()) for text, label in SMALL if label == "email"]
    give(store, "a", *rows, label="email", state=None)
    assert one_refit(store).outcome == "adopted"
    imports.undo(store, 2)
    erasure.forget(store, rows[0][0])
    assert len(Decisions.decode(store.artefacts.get(store.in_force().decisions)).example) == len(SMALL) - 1


def test_every_array_on_disk_is_one_that_a_workspace_without_the_text_has(store):
    innocent = arrays_on_disk(store)
    learn(store)
    assert arrays_on_disk(store) - innocent
    erasure.forget(store, TEXT)
    # A later fit keeps its prototypes in a block of their own, and their places.
    assert {name for name, _ in arrays_on_disk(store) - innocent} <= {"prototype_rows"}


def test_the_stand_in_learns_nothing_new_and_renews_no_budget(store, tmp_path):
    learn(store)
    one_turn(store, "rule")
    before, rows = store.in_force(), status(store).out_of_fold.examples
    budget = Budget.of(store.ledger, before.body)
    edit.add(store, [write_csv(tmp_path / "new.csv", [(f"boil {n} eggs " + "now " * n, "egg") for n in range(20)])])
    edit.teach(store, "is it damp", "weather")
    erasure.forget(store, SMALL[0][0])
    after = store.in_force()
    assert after.digest != before.digest and status(store).out_of_fold.examples == rows - 1
    assert (after.body, after.search, after.first_decisions) == (before.body, before.search, before.first_decisions)
    assert Budget.of(store.ledger, after.body) == budget and budget.trials["rule"] == 1
    assert imports.describe_import(store, 2).state == "waiting" and nights.is_refit_due(store)


def test_a_plain_rollback_undoes_the_last_change_and_not_the_forgetting(store):
    day_zero = store.ledger.head()
    learn(store)
    erasure.forget(store, TEXT)
    with pytest.raises(BadInput, match="still is"):
        roll_back(store, 2)
    line, refit = roll_back(store)
    assert (line.variant, refit) == (day_zero, None)
    with pytest.raises(BadInput, match="retired"):
        Adopter(store).rollback(2)


def test_a_trial_that_began_before_is_not_adopted_and_caches_nothing(store, monkeypatch):
    edit.teach(store, TEXT, "email")
    crew, save_probes = crew_for(store), store.cache.save_probes

    def forget_meanwhile(fold, probes):
        if fold == 0:
            with Store(store.home) as other:
                erasure.forget(other, TEXT)
        save_probes(fold, probes)

    monkeypatch.setattr(store.cache, "save_probes", forget_meanwhile)
    assert crew.take(crew.plan("refit").turn) is None
    assert not store.cache.probes(None) and len(store.ledger.lines()) == 1


def test_a_text_that_an_undo_erased_is_still_reached_in_the_variants(store, tmp_path):
    marks = marks_of(store, TEXT, WORD)
    edit.add(store, [write_csv(tmp_path / "rows.csv", [(TEXT, "email", "named")], ("text", "label", "family"))])
    one_refit(store)
    imports.undo(store, 2)
    one_refit(store)
    with pytest.raises(BadInput, match="no such text"):
        erasure.forget(store, "will it rain on my bank zzyzx")
    assert "features" in traces(store.home, marks)
    erasure.forget(store, TEXT)
    assert traces(store.home, marks) == set()


def test_removing_a_route_erases_what_was_fitted_on_its_examples(store):
    marks = marks_of(store, TEXT, WORD)
    learn(store)
    removed, erased = edit.remove_route(store, "email")
    assert (removed, erased.left) == (9, [])
    # A family's key stays, so that to add the rows again renews no error budget.
    assert traces(store.home, marks) == {"fingerprints"} and verify(store).ok


def test_ordinary_words_and_other_texts_stay_and_what_holds_it_is_named(store):
    edit.describe_route(store, "music", "Can play some jazz, or rock")
    edit.teach(store, "play some jazz 🎷", "music")
    edit.teach(store, f"{WORD} mail", "email")
    edit.rename_route(store, "timer", "play_some_jazz")
    (store.home / "notes.txt").write_text(WORD)
    assert erasure.forget(store, "play some jazz").left == [
        "another text contains it, and stays unless you forget that too: play some jazz 🎷",
        "play_some_jazz is or was a route's name, which stays until the route is removed",
    ]
    assert "Can play some jazz, or rock" in [route.description for route in all_routes(store.db).values()]
    (left,) = erasure.forget(store, f"{WORD}, mail!").left
    assert "notes.txt is your own file" in left


def test_a_word_of_a_routes_name_does_not_taint_every_fit_for_good(store):
    edit.rename_route(store, "email", "SendQzjxvMail")
    edit.teach(store, "qzjxv mail please", "SendQzjxvMail")
    assert one_refit(store).outcome == "adopted"
    assert [line.outcome for line in erasure.forget(store, "qzjxv mail please").lines] == ["adopted", "retired"]


def test_what_a_failed_step_left_is_named_and_the_next_night_reaches_it(store, monkeypatch):
    marks = marks_of(store, TEXT, WORD)
    learn(store)
    (store.home / "godel.toml").write_text("not = 'a setting'")
    done = run(store, "forget", TEXT)
    assert done.exit_code == 1 and "Forgotten." in done.stdout and "the next night replaces it" in done.stdout
    assert "Backups" in done.stdout and traces(store.home, marks) == {"features", "vectors"}
    (store.home / "godel.toml").write_text("")
    assert "erased text" in status(store).notes[0]
    assert submit(store, "def run(): return 1").outcome == "adopted"  # With the weights of the variant before it.
    assert night(store, monkeypatch)[0] == ("forget", "adopted")
    assert traces(store.home, marks) == set() and verify(store).ok and not status(store).notes


def test_a_core_that_quotes_it_goes(store):
    learn(store)
    core = program(f"def vote(text, allowed): return 'email' if {WORD!r} in text else None", "core", "godel")
    turn = turn_for(store, AXES["core"], AXES["core"].submission(store.in_force(), core), "tried", store.in_force())
    assert crew_for(store).take(turn.but(panel=("structure",), level=None, body=None)).outcome == "adopted"
    assert erasure.forget(store, TEXT).programs == ["core tried"]
    assert "core" not in store.in_force().recipe and not files_with(store.home, WORD) and verify(store).ok


def test_a_router_that_is_loading_the_variant_as_it_is_erased_loads_its_stand_in(store, monkeypatch):
    def forget_first(*arguments, **options):
        monkeypatch.setattr(loading, "Model", Model)
        erasure.forget(store, TEXT)
        return Model(*arguments, **options)

    with Router(store.home) as router:
        learn(store)
        monkeypatch.setattr(loading, "Model", forget_first)
        assert store.ledger.line(2).variant[:12] != router.route("will it rain").variant == store.ledger.head()[:12]


def test_a_running_backup_keeps_its_folder(store, tmp_path):
    with backup_scratch(store.home, tmp_path) as scratch:
        assert not erasure.forget(store, SMALL[0][0]).left and scratch.exists()
    assert not list(store.home.glob(f"{BACKUP}*")) and not scratch.exists()


@pytest.mark.parametrize(
    ("arguments", "failing", "said"),
    [
        (["add", "rows.csv", "--now"], "godel.trials.adopter.Adopter.conclude", "the edit is saved"),
        (["night", "--now", "--axis", "refit"], "godel.service.nights.record_night", "It wrote 1 ledger line"),
    ],
)
def test_other_commands_own_up_to_what_they_did_before_a_step_failed(store, monkeypatch, arguments, failing, said):
    write_csv(Path("rows.csv"), [("is it damp", "weather")])
    edit.teach(store, TEXT, "email")
    in_place_of_ray(monkeypatch, crew_for(store))
    monkeypatch.setattr(failing, Mock(side_effect=sqlite3.OperationalError("database or disk is full")))
    done = run(store, *arguments)
    assert done.exit_code == 1 and said in done.stderr and "disk is full" in done.stderr
