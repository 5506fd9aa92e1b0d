"""The samples are model-written in the tools' format, not recorded on a Mac."""

import sys

import pytest

from godel.gate import macos
from godel.gate.readings import Idle, Unreadable

IOREG = """\
+-o IOHIDSystem  <class IOHIDSystem, id 0x100000456, registered, matched, active, busy 0 (0 ms), retain 21>
    {
      "IOClass" = "IOHIDSystem"
      "HIDParameters" = {"HIDClickTime"=500000000,"HIDKeyRepeat"=83333333}
      "HIDIdleTime" = 1234500000000
    }
"""
BATTERY = " -InternalBattery-0 (id=1234567)\t80%; {} present: true\n"


def test_idle_time_is_in_nanoseconds(root):
    assert macos.read_idle(lambda _: IOREG, root / "dev") == Idle(1234.5, "keyboard and pointer")


def test_typing_over_ssh_counts(root):
    (root / "dev/ttys001").touch()
    assert macos.read_idle(lambda _: IOREG, root / "dev").source == "terminal ttys001"


@pytest.mark.parametrize(
    ("output", "on_mains"),
    [
        ("Now drawing from 'AC Power'\n", True),
        ("Now drawing from 'AC Power'\n" + BATTERY.format("AC attached; not charging"), True),
        ("Now drawing from 'Battery Power'\n" + BATTERY.format("discharging; 5:12 remaining"), False),
        ("Now drawing from 'UPS Power'\n", False),
    ],
)
def test_only_ac_power_is_mains(output, on_mains):
    assert macos.read_power(lambda _: output).on_mains == on_mains


@pytest.mark.parametrize("read", [macos.read_idle, macos.read_power])
def test_unknown_output_is_unreadable(read):
    with pytest.raises(Unreadable):
        read(lambda _: "something else")


@pytest.mark.parametrize("code", ["raise SystemExit(1)", "import time; time.sleep(600)"])
def test_a_tool_that_fails_or_hangs_is_unreadable(code):
    with pytest.raises(Unreadable):
        macos.run_tool([sys.executable, "-c", code])
