import shutil
from datetime import datetime, timedelta

import pytest

from godel.axes import AXES
from godel.gate.state import GateState
from godel.runtime import model
from godel.service import edit, nights
from godel.service.status import status
from godel.store import Store
from godel.trials import slice_reads
from godel.trials.adopter import Adopter
from tests.helpers import one_turn, write_csv

_OPENS = f"{datetime.now() - timedelta(hours=12):%H:%M}"  # So that no night ends during a test.
NO_WORK_ALL_DAY = f"[gate]\nstart = '{_OPENS}'\nend = '{_OPENS}'\n[night]\nresting = {list(AXES)}\n"


@pytest.fixture
def tested(plain):
    with Store(plain) as opened:
        yield opened


def test_it_is_due_only_after_a_paired_win(tested):
    assert not slice_reads.is_due(tested)
    one_turn(tested, "adapter")
    assert slice_reads.is_due(tested)
    assert slice_reads.read_test_slice(tested).accuracy > 0.6
    assert not slice_reads.is_due(tested)


def test_a_second_win_in_one_night_waits_for_the_next(tested, monkeypatch):
    monkeypatch.setattr(nights, "_read_gate", lambda _: GateState(conditions=()))
    one_turn(tested, "adapter")
    slice_reads.read_test_slice(tested)
    tested.db.execute("UPDATE test_reads SET after_line = 1")  # As if the win had come after the read.
    (tested.home / "godel.toml").write_text(NO_WORK_ALL_DAY)

    def reads_after_a_try():
        with nights.night(tested):
            return slice_reads.reads_counted(tested)

    assert reads_after_a_try() == 1
    tested.db.execute("UPDATE test_reads SET time = datetime(time, '-25 hours')")
    assert reads_after_a_try() == 2
    assert len(status(tested).nights) == 1


def test_the_fourth_read_is_stale_and_rollback_refunds_nothing(tested):
    one_turn(tested, "adapter")
    assert [slice_reads.read_test_slice(tested).stale for _ in range(4)] == [False, False, False, True]
    Adopter(tested).rollback()
    assert [(s.test_reads, s.test.stale) for s in (status(tested), status(tested))] == [(4, True)] * 2


def test_a_read_is_counted_before_it_looks(tested, monkeypatch):
    monkeypatch.setattr(model.Model, "encode", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        slice_reads.read_test_slice(tested)
    assert slice_reads.reads_counted(tested) == 1


def test_new_families_refund_reads(store, tmp_path):
    def add(count):
        edit.add(store, [write_csv(tmp_path / "a.csv", [(f"rain {'a' * n}", "weather") for n in range(count)])])

    add(30)
    slice_reads.read_test_slice(store)
    add(50)
    assert slice_reads.reads_counted(store) == 1
    add(100)
    assert slice_reads.reads_counted(store) == 0


def test_its_labels_change_no_verdict(tested, _plain, tmp_path):
    with Store(shutil.copytree(_plain, tmp_path / "other")) as other:
        changed = other.db.execute(
            "UPDATE claims SET route = 1 WHERE family IN (SELECT id FROM families WHERE fold = 5)"
        )
        assert changed.rowcount > 100
        assert one_turn(other).but(time="") == one_turn(tested).but(time="")
