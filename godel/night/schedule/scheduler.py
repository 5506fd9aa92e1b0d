"""What systemd, cron and launchd have in common."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from godel.errors import BadInput
from godel.night.schedule.job import Job

_TIMEOUT_SECONDS = 30

Definition = dict[str, str]
"""The text of a job, by the place where it is kept."""


class Scheduler(Protocol):
    def is_available(self) -> bool: ...

    def define(self, job: Job) -> Definition: ...

    def installed(self, name: str) -> Definition:
        """Empty if there is no such job."""

    def is_active(self, name: str) -> bool: ...

    def install(self, job: Job) -> None: ...

    def remove(self, name: str) -> None: ...

    def caveats(self) -> list[str]:
        """What may keep an installed job from running."""


def ask(*command: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """In the C locale, since what it says may be read."""
    environment = os.environ | {"LC_ALL": "C"}
    try:
        return subprocess.run(command, input=given, capture_output=True, env=environment, timeout=_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise BadInput(f"`{' '.join(command)}` did not answer in {_TIMEOUT_SECONDS} s; check that it works") from None
    except OSError as error:
        return subprocess.CompletedProcess(command, 127, b"", str(error.strerror).encode())


def succeeds(*command: str) -> bool:
    return ask(*command).returncode == 0


def tell(*command: str, given: bytes = b"") -> None:
    done = ask(*command, given=given)
    if done.returncode:
        raise failure(done)


def failure(done: subprocess.CompletedProcess[bytes]) -> BadInput:
    cause = " ".join(done.stderr.decode(errors="replace").split())[:300] or f"status {done.returncode}"
    return BadInput(f"`{' '.join(done.args)}` failed ({cause}); mend that, or choose another with --scheduler")


def read_files(*paths: Path) -> Definition:
    return {str(path): path.read_text(encoding="utf-8", errors="replace") for path in paths if path.is_file()}


@contextmanager
def writing_files(definition: Definition) -> Iterator[None]:
    """Puts back what was there if the scheduler then refuses them."""
    paths = [Path(place) for place in definition]
    earlier = {path: path.read_bytes() for path in paths if path.is_file()}
    try:
        for path, text in zip(paths, definition.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            path.chmod(0o644)  # launchd refuses a file that others can write to.
        yield
    except BaseException:
        for path in filter(Path.is_file, paths):
            if path in earlier:
                path.write_bytes(earlier[path])
            else:
                path.unlink()
        raise
