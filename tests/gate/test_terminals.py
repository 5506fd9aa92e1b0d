import grp
import os
import sys
import time

import pytest

from godel.gate.terminals import read_terminals

DAY = 86400


@pytest.mark.skipif(sys.platform != "linux", reason="relies on how Linux stamps a pty")
def test_typing_on_a_real_pty_counts_and_printing_does_not(root):
    keyboard, terminal = os.openpty()
    with os.fdopen(keyboard, "wb", 0) as keys, os.fdopen(terminal, "r+b", 0) as program:
        (root / "dev/pts/0").symlink_to(os.ttyname(terminal))
        os.utime(terminal, (time.time() - 2 * DAY,) * 2)
        program.write(b"progress\n")
        assert min(read_terminals(root / "dev")).seconds > DAY
        keys.write(b"x\n")
        program.read(2)
        assert min(read_terminals(root / "dev")).seconds < DAY


def test_a_terminal_that_has_just_closed_is_passed_over(root):
    (root / "dev/pts/0").symlink_to(root / "gone")
    assert not list(read_terminals(root / "dev"))


def test_a_clock_set_back_does_not_look_like_rest(root):
    (root / "dev/tty1").touch()
    os.utime(root / "dev/tty1", (time.time() + DAY,) * 2)
    assert min(read_terminals(root / "dev")).seconds == 0


@pytest.mark.parametrize("for_login", [True, False])
def test_a_serial_port_counts_only_if_it_is_for_logging_in(root, monkeypatch, for_login):
    port = root / "dev/ttyS0"
    port.touch()
    tty_gid = port.stat().st_gid + (0 if for_login else 1)
    monkeypatch.setattr(grp, "getgrnam", lambda name: grp.struct_group((name, "", tty_gid, [])))
    assert bool(list(read_terminals(root / "dev"))) == for_login
