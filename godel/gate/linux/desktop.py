"""Finds the graphical session. cron and systemd jobs have no variable that points to it."""

import re
import socket
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from godel.gate.readings import TIMEOUT_SECONDS, Unreadable


@dataclass(frozen=True)
class Display:
    number: str
    socket: Path
    named: bool  # by DISPLAY or logind, so it is no mere leftover if nothing answers


@dataclass(frozen=True)
class Desktop:
    wayland: bool
    displays: tuple[Display, ...]
    logged_in: bool  # logind knows of a desktop, whether or not its server was found


def find_desktop(root: Path, environ: Mapping[str, str], uid: int, runtime: Path) -> Desktop:
    ours, dormant = [], []
    for session in _graphical_sessions(root):
        mine = session.get("UID") == str(uid)
        if session.get("CLASS") == "greeter" or (session.get("ACTIVE") == "0" and not mine):
            dormant.append(session)
        elif mine:
            ours.append(session)
        else:
            user = session.get("USER", "another user")
            raise Unreadable(f"the desktop in use belongs to {user}", f"run godel as {user}")

    wayland = (
        any(session["TYPE"] != "x11" for session in ours)
        or bool(environ.get("WAYLAND_DISPLAY"))
        or any(_is_listening(path) for path in runtime.glob("wayland-*") if path.is_socket())
    )
    sockets = root / "tmp/.X11-unix"
    named = {number for source in (environ, *ours) if (number := _local_display(source))}
    found = {path.name[1:] for path in sockets.glob("X[0-9]*") if not _is_unattended(root, path, dormant)}
    displays = tuple(Display(n, sockets / f"X{n}", n in named) for n in sorted(named | found))
    return Desktop(wayland, displays, logged_in=bool(ours))


def _graphical_sessions(root: Path) -> Iterator[dict[str, str]]:
    # logind's own files: they are there when no bus is, and reading them cannot hang.
    for path in (root / "run/systemd/sessions").glob("*"):
        if not path.is_file():  # each has a pipe beside it
            continue
        try:
            session = dict(re.findall(r"^(\w+)=(.*)", path.read_text(errors="replace"), re.MULTILINE))
        except FileNotFoundError:
            continue
        if session.get("TYPE") in ("x11", "wayland", "mir") and session.get("STATE") != "closing":
            yield session


def _local_display(variables: Mapping[str, str]) -> str | None:
    # A display with a host, as ssh forwards it, is another machine's screen.
    match = re.fullmatch(r"(?:unix)?:(\d+)(?:\.\d+)?", variables.get("DISPLAY", ""))
    return match[1] if match else None


def _is_unattended(root: Path, path: Path, dormant: list[dict[str, str]]) -> bool:
    """Whether an X socket belongs to a login screen, a user who is switched away, or some job's Xvfb."""
    number = path.name[1:]
    try:
        owner = str(path.stat().st_uid)
        if any(_local_display(session) == number or session.get("UID") == owner for session in dormant):
            return True
        pid = (root / f"tmp/.X{number}-lock").read_text().strip()
        return (root / "proc" / pid / "comm").read_text().strip() == "Xvfb"
    except OSError:
        return False


def _is_listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(TIMEOUT_SECONDS)
        try:
            connection.connect(str(path))
        except OSError as error:
            return not isinstance(error, ConnectionRefusedError | FileNotFoundError)
    return True
