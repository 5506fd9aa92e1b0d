"""Idle time and power on macOS, from the system's own tools."""

import re
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from godel.gate.readings import TIMEOUT_SECONDS, Idle, Power, Unreadable
from godel.gate.terminals import read_terminals

# Full paths, because cron's PATH lacks /usr/sbin. `-r -d 1` prints one object, not the whole registry.
_IOREG = ("/usr/sbin/ioreg", "-c", "IOHIDSystem", "-r", "-d", "1")
_PMSET = ("/usr/bin/pmset", "-g", "batt")


def run_tool(command: Sequence[str]) -> str:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT_SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise Unreadable(str(error), f"check that `{' '.join(command)}` works") from error
    return done.stdout.decode(errors="replace")


def read_idle(run: Callable[[Sequence[str]], str] = run_tool, dev: Path = Path("/dev")) -> Idle:
    nanoseconds = re.findall(r'"HIDIdleTime" = (\d+)', run(_IOREG))
    if not nanoseconds:
        raise Unreadable("ioreg shows no HIDIdleTime")
    return min([Idle(min(map(int, nanoseconds)) / 1e9, "keyboard and pointer"), *read_terminals(dev)])


def read_power(run: Callable[[Sequence[str]], str] = run_tool) -> Power:
    source = re.search(r"drawing from '([^']+)'", run(_PMSET))
    if not source:
        raise Unreadable("pmset names no power source")
    return Power(source[1] == "AC Power", f"drawing from {source[1]}")
