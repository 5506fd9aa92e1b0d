"""What a scheduler is to run for one workspace."""

import os
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from godel.errors import BadInput
from godel.message import digest_of, short
from godel.settings import Settings

# All day, so that the job needs no change when the quiet window does.
MINUTES_BETWEEN_TRIES = 15

# DISPLAY and the bus address are left out: they go stale at logout, and the gate finds the desktop without them.
_PATHS = (
    *("HOME", "XDG_RUNTIME_DIR", "XAUTHORITY"),
    *("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "XDG_CACHE_HOME"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR"),
)
_ADDRESSES = ("HF_ENDPOINT", "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy")
_WORDS = ("TZ", "HF_HUB_OFFLINE", "NO_PROXY", "no_proxy")
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class Job:
    home: Path
    command: tuple[str, ...]
    environment: dict[str, str]

    @property
    def name(self) -> str:
        return job_name(self.home)


def job_name(home: Path) -> str:
    return f"godel-night-{short(digest_of(os.fsencode(home)))}"


def job_for(home: Path, settings: Settings) -> Job:
    # With -P, a folder named godel in the scheduler's working folder is not imported in place of this one.
    command = (sys.executable, "-P", "-m", "godel", "schedule", "run", "--home", str(home))
    environment = _environment(settings)
    for what, text in {"the workspace's path": str(home), "Python's path": sys.executable, **environment}.items():
        if _UNWRITABLE.search(text):
            raise BadInput(
                f"{what} is {text!r}, and a job cannot hold a control character or bytes that are not UTF-8; change it"
            )
    return Job(home, command, environment)


def secrets_left_out(settings: Settings) -> list[str]:
    """Variables that a night may need. Schedulers show and log their jobs, so these are never copied."""
    key = settings.writer.api_key_variable if settings.writer.url else None
    return [name for name in _ADDRESSES if "@" in os.environ.get(name, "")] + ([key] if key else [])


def _environment(settings: Settings) -> dict[str, str]:
    given = {name: value for name, value in os.environ.items() if value and name not in secrets_left_out(settings)}
    found = {name: _absolute(given[name]) for name in _PATHS if name in given}
    found |= {name: given[name] for name in _ADDRESSES + _WORDS if name in given}
    if _lasts_one_login(Path(found.get("XAUTHORITY", ""))):
        del found["XAUTHORITY"]
    if modules := _folders("PYTHONPATH") + _checkout():
        found["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(modules))
    # Only tools start programs by name, and a long PATH does not fit a crontab line.
    if (settings.tools.servers or settings.tools.functions) and (programs := _folders("PATH")):
        found["PATH"] = os.pathsep.join(programs)
    return found


def _lasts_one_login(cookies: Path) -> bool:
    return cookies.is_relative_to("/run") or cookies.parent == Path(tempfile.gettempdir())


def _checkout() -> list[str]:
    """`python -m godel` finds a godel that was never installed only from its own folder."""
    folder = Path(__file__).parents[3]
    return [str(folder)] if folder == Path.cwd() and sys.path[0] in ("", str(folder)) else []


def _folders(variable: str) -> list[str]:
    return list(dict.fromkeys(_absolute(path) for path in os.environ.get(variable, "").split(os.pathsep) if path))


def _absolute(path: str) -> str:
    return str(Path(os.path.expanduser(path)).absolute())  # noqa: PTH111
