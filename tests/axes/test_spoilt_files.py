"""Files that a refit must tell apart, on the demo's model-written corpus. benchmarks/imports.py is the long form."""

import random
import shutil

import pytest

from godel import Router
from godel.demo.corpus import Request, requests, write
from godel.service import edit, imports
from godel.service.create import create
from godel.service.export import as_json_lines
from godel.service.nights import refit_now
from godel.service.verify import verify
from godel.store import Store
from godel.store.tables.imports import all_imports
from godel.trials.adopter import Adopter
from tests.helpers import UNRELATED, all_turns, crew_for, godel, godel_json, one_turn, refusers, verdict

SEED = requests(slice(0, 12))
LATER = [row._replace(family=row.text) for row in requests(slice(12, 26), fillings=2) if row.label]
ROUTES = sorted({row.label for row in SEED if row.label})


@pytest.fixture
def store(assistant):
    with Store(assistant) as opened:
        yield opened


def add(store, rows, name="new.jsonl", **options):
    (number,) = edit.add(store, [write(store.home.parent / name, rows)], **options).imports
    return refitted(store, number)


def refitted(store, number):
    refit_now(store)
    return imports.describe_import(store, number)


def bare(text, label):
    return Request(text, label, text)


def relabelled(count):
    chance, rows = random.Random(0), [bare(row.text, row.label) for row in SEED]
    for at in chance.sample(range(len(rows)), count):
        rows[at] = bare(rows[at].text, chance.choice([route for route in ROUTES if route != rows[at].label]))
    return rows


def renamed(*routes):
    return [bare(row.text, f"intent_{ROUTES.index(row.label)}") for row in LATER if row.label in routes]


def test_a_shuffled_file_is_held_and_blocks_no_later_import_or_lesson(store):
    head, corpus = store.ledger.head(), as_json_lines(store)
    held = add(store, relabelled(len(SEED)))
    assert (held.state, store.ledger.head(), as_json_lines(store)) == ("held", head, corpus)
    assert "shuffled" in held.causes[0]
    assert add(store, LATER[::6], "good.jsonl").state == "learned"
    edit.teach(store, "make the room gloomy", "dim_lights")
    assert [line.outcome for line in refit_now(store)] == ["adopted"]
    assert verify(store).problems == []


def test_held_imports_and_imports_that_come_and_go_renew_no_error_budget(store):
    one_turn(store, "adapter")
    level = crew_for(store).plan("adapter").turn.level
    assert add(store, renamed(*ROUTES)).state == "held"
    edit.teach(store, "make the room gloomy", "dim_lights")
    assert one_turn(store).outcome == "adopted"
    assert crew_for(store).plan("adapter").turn.level == level
    for _ in range(2):
        imports.undo(store, add(store, LATER).number)
        refit_now(store)
    assert store.in_force().body.number == 2


def test_relabelled_rows_are_held_with_a_sample_and_learned_once_accepted(store):
    rows, labels = relabelled(30), {row.text: row.label for row in SEED}
    held = add(store, rows)
    assert held.state == "held" and held.contradictions
    for one in held.contradictions:
        assert (one.was, one.now) == (labels[one.text] or "(none)", next(r.label for r in rows if r.text == one.text))
    imports.accept(store, held.number)
    assert refitted(store, held.number).state == "learned"
    assert {(row.text, row.label) for row in rows} == {
        (r["text"], r["label"]) for r in godel_json(store.home, "export")
    }
    assert store.in_force().held == ()
    edit.teach(store, "make the room gloomy", "dim_lights")
    assert [line.outcome for line in refit_now(store)] == ["adopted"], "the first fit no longer speaks against it"


@pytest.mark.parametrize(("sync", "settings"), [(True, ""), (False, "abstention.target_precision = 0.999")])
def test_neither_a_sync_nor_a_strict_target_hides_relabelled_rows(tmp_path, sync, settings):
    create(tmp_path / "home", [write(tmp_path / "a.jsonl", SEED)])
    (tmp_path / "home/godel.toml").write_text(settings)
    with Store(tmp_path / "home") as store:
        edit.teach(store, "make the room gloomy", "dim_lights")
        assert add(store, relabelled(30), "a.jsonl", sync=sync).state == "held"
        assert [line.outcome for line in store.ledger.lines()[1:]] == ["refused", "adopted", "refused"]


def test_an_accepted_import_still_faces_the_users_goals(store):
    edit.pin(store, "what is the weather forecast for tomorrow", "get_weather")
    number = add(store, [bare(row.text, "get_news") for row in SEED if row.label == "get_weather"]).number
    imports.accept(store, number)
    info = refitted(store, number)
    assert (info.state, refusers(store.ledger.line(info.line))) == ("waiting", ["goals"])


def test_a_few_mended_labels_are_learned_and_stay_in_the_evidence_under_the_old_ones(store):
    line = store.ledger.line(add(store, relabelled(2)).line)
    scored = store.ledger.line(1).summary.examples
    assert line.outcome == "adopted" and f"of {scored}:" in verdict(line, "no_drift").reason


def test_capitalised_labels_are_the_same_routes(store):
    assert add(store, [bare(row.text, row.label.replace("_", " ").title()) for row in LATER[::3]]).state == "learned"
    assert [route.name for route in edit.list_routes(store)] == ROUTES


def test_new_names_for_old_routes_are_held_until_they_are_merged(store):
    held = add(store, renamed("get_weather", "lock_door"))
    merges = sorted(command.split()[3:] for command in held.commands if command.startswith("godel routes merge"))
    assert held.state == "held"
    assert merges == sorted([f"intent_{ROUTES.index(route)}", route] for route in ("get_weather", "lock_door"))
    for merge in merges:
        edit.merge_routes(store, *merge)
    assert refitted(store, held.number).state == "learned"


def test_a_merge_applies_at_once_and_to_older_variants(store):
    with Router.open(store.home) as router:
        edit.merge_routes(store, "set_timer", "set_alarm")
        merged = router.route("set a timer for ten minutes")
        assert [line.outcome for line in refit_now(store)] == ["adopted"]
        Adopter(store).rollback()
        assert merged == router.route("set a timer for ten minutes")
    assert merged.route == "set_alarm" and "set_alarm" not in [other.route for other in merged.alternatives]


@pytest.mark.parametrize("label", ["get_news", "small_talk"])
def test_unrelated_talk_under_a_routes_name_is_refused_by_restraint(store, label):
    refused = add(store, [bare(text, label) for text in UNRELATED])
    assert refused.state == "refused" and "restraint" in refusers(store.ledger.line(refused.line))
    assert add(store, LATER[::6], "good.jsonl").state == "learned"
    imports.accept(store, refused.number)
    assert refitted(store, refused.number).state == "learned"


def test_true_none_rows_are_learned_though_old_rows_lose_their_route(store):
    assert add(store, [*(bare(text, None) for text in UNRELATED), *LATER[::6]]).state == "learned"


def test_a_bad_file_among_good_ones_and_lessons_is_left_out_by_itself(store):
    bad = [bare(text, "small_talk") for text in UNRELATED]
    files = [
        write(store.home.parent / f"{at}.jsonl", rows)
        for at, rows in enumerate([bad, *(LATER[n::20] for n in range(4))])
    ]
    edit.teach(store, "make the room gloomy", "dim_lights")
    edit.add(store, files)
    all_turns(store, "refit")
    assert [one.state for one in all_imports(store.db)] == ["learned", "refused", *["learned"] * 4]


def test_twenty_new_routes_are_learned_but_hide_no_scrambled_old_one(tmp_path):
    old = ROUTES[::3]
    create(tmp_path / "small", [write(tmp_path / "a.jsonl", [row for row in SEED if row.label in (*old, None)])])
    new = [row for row in SEED if row.label not in (*old, None)]
    scrambled = [bare(row.text, old[at % 5]) for at, row in enumerate(SEED) if row.label == old[-1]]
    for name, rows, state in (("good", new, "learned"), ("bad", new + scrambled, "held")):
        with Store(shutil.copytree(tmp_path / "small", tmp_path / name)) as store:
            assert add(store, rows).state == state


def test_a_synced_file_that_was_cut_short_is_held_and_its_routes_go_on_serving(tmp_path):
    create(tmp_path / "home", [write(tmp_path / "a.jsonl", SEED)])
    with Store(tmp_path / "home") as store, Router(store.home) as router:
        cut = add(store, SEED[:60], "a.jsonl", sync=True)
        assert (cut.state, router.route("lock the front door").route) == ("held", "lock_door")
        assert add(store, [row for row in SEED if row.label != "lock_door"], "a.jsonl", sync=True).state == "learned"
        assert router.route("lock the front door").best != "lock_door"


def test_to_undo_a_good_import_is_no_drift_and_lets_no_bad_one_slip_in(store):
    day_zero = store.in_force()
    imports.undo(store, add(store, LATER).number)
    assert add(store, [bare(text, "small_talk") for text in UNRELATED], "bad.jsonl").state == "refused"
    assert store.in_force().decisions == day_zero.decisions and store.in_force() != day_zero


def test_an_import_that_is_undone_during_its_trial_is_not_adopted(store):
    (number,) = edit.add(store, [write(store.home.parent / "new.jsonl", LATER[::6])]).imports
    undone = []
    assert (
        refit_now(store, lambda what, *_: what != "fitting" or undone or undone.append(imports.undo(store, number)))
        == []
    )


def test_a_changed_tool_definition_is_adopted_and_the_line_says_unmeasured(tmp_path, save):
    def tools(reading):
        return {
            "tools": [
                {"name": name, "description": about, "inputSchema": {}}
                for name, about in (reading, ("send_mail", "Send an email."))
            ]
        }

    godel_json(tmp_path / "home", "init", save("tools.json", tools(("read_note", "Read a note."))))
    (added,) = godel_json(tmp_path / "home", "add", save("tools.json", tools(("read_note", "Show a memo."))), "--now")
    assert added["refit"]["outcome"] == "adopted" and added["outdated"]
    assert "unmeasured" in godel(tmp_path / "home", "show", 2).stdout


def test_the_commands_say_why_an_import_is_held_and_settle_it(assistant, tmp_path):
    done = godel(assistant, "add", write(tmp_path / "a.jsonl", relabelled(30)), "--now")
    assert done.returncode == 1 and "is held" in done.stdout and "godel accept 2" in done.stdout
    assert "import 2 is held" in godel(assistant, "status").stdout
    assert [(one["number"], one["state"]) for one in godel_json(assistant, "imports")] == [(1, "learned"), (2, "held")]
    assert godel_json(assistant, "accept", 2, "--now")[0]["refit"]["outcome"] == "adopted"
    (undone,) = godel_json(assistant, "undo", 2, "--now")
    assert (undone["removed"], undone["restored"], undone["refit"]["outcome"], undone["refit"]["held"]) == (
        30,
        30,
        "adopted",
        0,
    )


def test_rewordings_of_old_rows_are_learned_though_the_router_in_force_has_seen_their_twins(store):
    assert add(store, [bare(f"{row.text} thanks", row.label) for row in SEED]).state == "learned"
