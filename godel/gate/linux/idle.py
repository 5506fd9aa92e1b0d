"""The least idle of all that could see input, provided that nothing in use is left unread."""

import math
from collections.abc import Mapping
from pathlib import Path

from godel.gate.linux.desktop import find_desktop
from godel.gate.linux.devices import physical_devices
from godel.gate.linux.x11 import read_x11
from godel.gate.linux.xauthority import find_cookies
from godel.gate.readings import Idle, Unreadable
from godel.gate.terminals import read_terminals


def read_idle(root: Path, environ: Mapping[str, str], uid: int) -> Idle:
    desktop = _read_desktop(root, environ, uid)
    # With no desktop, keys go to a console. A container sees its host's keyboard, but neither of those.
    if not desktop and not (root / "dev/tty1").exists() and (devices := physical_devices(root)):
        raise Unreadable(f"{devices[0]} is attached, but no desktop or console is visible", "run godel on the host")
    readings = [*desktop, *read_terminals(root / "dev")]
    return min(readings, default=Idle(math.inf, "no desktop and no terminal"))


def _read_desktop(root: Path, environ: Mapping[str, str], uid: int) -> list[Idle]:
    """Empty only if there is no graphical session."""
    runtime = Path(environ.get("XDG_RUNTIME_DIR") or root / f"run/user/{uid}")
    desktop = find_desktop(root, environ, uid, runtime)
    if not (desktop.wayland or desktop.displays or desktop.logged_in):
        return []

    gnome = _read_gnome(environ, runtime)
    if desktop.wayland:
        # Its X displays are XWayland, which reports idle while the user types in a Wayland window.
        if not gnome:
            raise Unreadable("a Wayland desktop is running, and GNOME's idle monitor does not answer")
        return [gnome]

    readings = [gnome] if gnome else []
    for display in desktop.displays:
        try:
            if idle := read_x11(display, find_cookies(display.number, root, environ, runtime)):
                readings.append(idle)
        except Unreadable:
            if not gnome:
                raise
    if desktop.logged_in and not readings:
        raise Unreadable("an X11 desktop is running, but its display was not found", "set DISPLAY")
    return readings


def _read_gnome(environ: Mapping[str, str], runtime: Path) -> Idle | None:
    from godel.gate.linux.mutter import read_mutter  # a server with no desktop never imports jeepney

    # A job may have no bus address, or that of a private bus which the desktop is not on.
    for bus in dict.fromkeys((environ.get("DBUS_SESSION_BUS_ADDRESS"), f"unix:path={runtime}/bus")):
        if bus and (idle := read_mutter(bus)):
            return idle
    return None
