"""Picks this platform's readers. They are imported on first use, to keep `import godel.gate` light."""

import os
import sys
from pathlib import Path

from godel.gate.readings import Idle, Power, Unreadable


def read_idle() -> Idle:
    if sys.platform == "linux":
        from godel.gate.linux import idle

        return idle.read_idle(Path("/"), os.environ, os.getuid())
    if sys.platform == "darwin":
        from godel.gate import macos

        return macos.read_idle()
    raise Unreadable(f"only Linux and macOS are supported, not {sys.platform}")


def read_power() -> Power:
    if sys.platform == "linux":
        from godel.gate.linux import power

        return power.read_power(Path("/"))
    if sys.platform == "darwin":
        from godel.gate import macos

        return macos.read_power()
    raise Unreadable(f"only Linux and macOS are supported, not {sys.platform}")
