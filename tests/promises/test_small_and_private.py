import os
import stat

from godel import Router, Skills
from godel.axes import AXES
from godel.service import edit
from godel.service.create import create
from godel.service.nights import night, refit_now
from godel.service.verify import verify
from godel.store.leftovers import delete_leftovers
from godel.trials.adopter import Adopter
from tests.helpers import SMALL, UNRELATED, crew_for, in_place_of_ray, write_csv
from tests.tiny import tiny_encoder


def test_no_one_else_can_read_a_workspace_even_in_a_folder_that_was_open(tmp_path):
    earlier, home = os.umask(0), tmp_path / "open"
    try:
        home.mkdir(mode=0o755)
        create(home, [write_csv(tmp_path / "a.csv", SMALL)], encoder=tiny_encoder(tmp_path / "model"))
        Skills.open(home).record("a request", [{"tool": "a"}], success=True)
    finally:
        os.umask(earlier)
    assert [path.name for path in home.rglob("*") if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_the_cache_does_not_grow_with_refits(store):
    sizes = []
    for number in range(14):
        edit.teach(store, "is it damp", ["weather", "music"][number % 2])
        edit.describe_route(store, "weather", "w" * (number + 1))
        refit_now(store)
        sizes.append(store.cache._db.execute("SELECT count(*) FROM probes").fetchone()[0])
    assert sizes[0] < sizes[-4] == sizes[-1] == 6 * 8


def close_a_night(store):
    """With every axis at rest, a night only tidies up, and needs no Ray."""
    (store.home / "godel.toml").write_text(f"traffic.most_requests = 10\nnight.resting = {list(AXES)}\n")
    with night(store, skip_gate=True):
        pass


def files(store):
    return {path.name: path.stat().st_size for path in store.home.rglob("*") if path.is_file()}


def test_many_nights_leave_bounded_caches_and_logs_and_all_that_rollback_and_verify_need(store, router):
    probes, answers, sizes = [f"{text} now" for text, _ in SMALL], {}, []
    close_a_night(store)
    for day in range(16):
        answers[store.ledger.adoption_of(store.ledger.head()).number] = router.route_many(probes)
        with Router.open(store.home, log_requests=True) as logging:
            logging.route_many(UNRELATED[5 * day : 5 * day + 5])
        router.teach(f"{SMALL[day][0]} please", SMALL[day][1])
        crew = crew_for(store)
        crew.take(crew.plan("refit").turn)
        close_a_night(store)
        sizes.append(files(store))
    assert len(answers) >= 12  # The tiny encoder is so erratic that restraint refuses a refit now and then.
    assert sizes[-1]["cache.db"] < 1.2 * sizes[8]["cache.db"]
    assert sizes[-1]["cache.db-wal"] == 0
    assert sizes[-1]["godel.db-wal"] == sizes[8]["godel.db-wal"]
    assert store.db.execute("SELECT count(*) FROM texts").fetchone()[0] == len(SMALL) + 16 + 10
    first, *later = (sizes[-1][block] for block in store.in_force().prototype_blocks)
    assert len(later) >= 12 and max(later) < first / 5
    assert verify(store).ok
    for line, earlier in answers.items():
        Adopter(store).rollback(line)
        assert router.route_many(probes) == earlier


def test_a_night_with_a_trial_deletes_what_a_kill_left(store, monkeypatch):
    close_a_night(store)
    before = files(store)
    store.artefacts.put(b"written by an adopter that was killed before its commit")
    for name in (".partial-k1ll3d", "notes of the owner"):
        (store.home / "artefacts" / name).touch()
    in_place_of_ray(monkeypatch, crew_for(store))
    with night(store, skip_gate=True, axis="rule") as report:
        assert {line.outcome for line in report.lines} == {"refused"}
    assert set(files(store)) == {*before, "notes of the owner", *(line.evidence for line in report.lines)}


def test_a_night_gives_back_the_room_of_a_refused_encoder(store):
    close_a_night(store)
    before = files(store)
    store.cache.put("a refused encoder", [(text, bytes(100_000)) for text in range(1, 20)])
    close_a_night(store)
    assert files(store)["cache.db"] == before["cache.db"]


def test_nothing_is_deleted_on_the_word_of_a_damaged_ledger(store):
    edit.teach(store, "is it damp", "weather")
    refit_now(store)
    Adopter(store).rollback()
    before = set(files(store))
    store.db.executescript("DROP TRIGGER ledger_is_never_cut; DELETE FROM ledger WHERE number = 2")
    delete_leftovers(store)
    assert set(files(store)) == before


def test_init_erases_the_texts_that_a_killed_one_left(tmp_path):
    (left := tmp_path / "new/.init-k1ll3d").mkdir(parents=True)
    (left / "godel.db").write_text("a text")
    create(left.parent, [write_csv(tmp_path / "a.csv", SMALL)], encoder=tiny_encoder(tmp_path / "model"))
    assert not left.exists()
