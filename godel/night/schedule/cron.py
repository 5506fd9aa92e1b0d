"""One line of the user's crontab. The other lines are kept byte for byte."""

import re
import shlex
import shutil

from godel.errors import BadInput
from godel.night.schedule.job import MINUTES_BETWEEN_TRIES, Job
from godel.night.schedule.scheduler import Definition, ask, failure, tell

_PLACE = "crontab"
_LONGEST_LINE = 990  # Some crons cut a command at 1,000 bytes without a word.
_NO_CRONTAB = re.compile(rb"no crontab for|can't open '[^']+': No such file")  # The second is BusyBox's.


class Cron:
    def is_available(self) -> bool:
        return shutil.which("crontab") is not None

    def define(self, job: Job) -> Definition:
        words = [*(f"{name}={_quoted(value)}" for name, value in job.environment.items()), *map(_quoted, job.command)]
        # The job keeps its own log. cron would mail whatever else it printed, at every try.
        line = f"*/{MINUTES_BETWEEN_TRIES} * * * * {' '.join(words)} >/dev/null 2>&1 # {job.name}\n"
        if len(line.encode()) > _LONGEST_LINE:
            raise BadInput(
                f"the job's crontab line would have {len(line.encode()):,} bytes and cron's limit is {_LONGEST_LINE}; "
                f"shorten the workspace's path or one of {', '.join(job.environment)}"
            )
        return {_PLACE: line}

    def installed(self, name: str) -> Definition:
        ours = [line for line in _crontab() if _is_job(line, name)] if self.is_available() else []
        return {_PLACE: b"".join(ours).decode(errors="replace")} if ours else {}

    def is_active(self, name: str) -> bool:
        return True

    def install(self, job: Job) -> None:
        lines = _crontab()
        # A line stays where it is, under the variables that the user set above it.
        at = next((at for at, line in enumerate(lines) if _is_job(line, job.name)), len(lines))
        others = [line for line in lines if not _is_job(line, job.name)]
        _write([*others[:at], self.define(job)[_PLACE].encode(), *others[at:]])

    def remove(self, name: str) -> None:
        _write([line for line in _crontab() if not _is_job(line, name)])

    def caveats(self) -> list[str]:
        import psutil

        if any(process.info["name"] in ("cron", "crond") for process in psutil.process_iter(["name"])):
            return []
        return ["no cron daemon is to be seen, and the job needs one; start it"]


def _crontab() -> list[bytes]:
    done = ask("crontab", "-l")
    # Any other failure may hide lines, which writing would then erase.
    if done.returncode and not _NO_CRONTAB.search(done.stderr):
        raise failure(done)
    return [line + b"\n" for line in done.stdout.removesuffix(b"\n").split(b"\n")] if done.stdout else []


def _write(lines: list[bytes]) -> None:
    tell("crontab", "-", given=b"".join(lines))


def _is_job(line: bytes, name: str) -> bool:
    return line.rstrip().endswith(f" # {name}".encode()) and not line.lstrip().startswith(b"#")


def _quoted(word: str) -> str:
    """For cron and then the shell.

    A bare % ends the command, and crons differ in which backslashes they drop. So each % is escaped outside the
    quotes, where the shell drops a backslash that cron left, and the quotes close after each backslash of the word.
    """
    return "".join(r"\%" if part == "%" else shlex.quote(part) for part in re.findall(r"%|[^%\\]*\\|[^%\\]+", word))
