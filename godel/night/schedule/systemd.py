"""A timer and a service of the user's own systemd manager."""

import getpass
import os
import re
from pathlib import Path

from godel.errors import BadInput
from godel.night.schedule.job import MINUTES_BETWEEN_TRIES, Job
from godel.night.schedule.scheduler import Definition, read_files, succeeds, tell, writing_files

_SYSTEMCTL = ("systemctl", "--user")
_LINGERING_USERS = Path("/var/lib/systemd/linger")

_SERVICE = """\
[Unit]
Description=The night of {home} (godel)

[Service]
Type=oneshot
{environment}ExecStart={command}
"""
_TIMER = """\
[Unit]
Description=Tries the night of {home} (godel)

[Timer]
OnCalendar=*:0/{minutes}

[Install]
WantedBy=timers.target
"""


class Systemd:
    def is_available(self) -> bool:
        return succeeds(*_SYSTEMCTL, "show-environment")

    def define(self, job: Job) -> Definition:
        if re.search(r"""["'\\$]""", job.command[0]):
            raise BadInput(
                f"systemd cannot start {job.command[0]}, as its path holds a quote, a backslash or $; "
                "use --scheduler cron"
            )
        service, timer = _units(job.name)
        home = str(job.home).replace("%", "%%")
        # A command expands variables; an assignment does not.
        command = " ".join(_quoted(word).replace("$", "$$") for word in job.command)
        environment = "".join(f"Environment={_quoted(f'{name}={value}')}\n" for name, value in job.environment.items())
        return {
            str(service): _SERVICE.format(home=home, environment=environment, command=command),
            str(timer): _TIMER.format(home=home, minutes=MINUTES_BETWEEN_TRIES),
        }

    def installed(self, name: str) -> Definition:
        return read_files(*_units(name))

    def is_active(self, name: str) -> bool:
        return all(succeeds(*_SYSTEMCTL, question, f"{name}.timer") for question in ("is-enabled", "is-active"))

    def install(self, job: Job) -> None:
        with writing_files(self.define(job)):
            tell(*_SYSTEMCTL, "daemon-reload")
            tell(*_SYSTEMCTL, "enable", "--now", f"{job.name}.timer")

    def remove(self, name: str) -> None:
        service, timer = _units(name)
        running = self.is_available()
        if running and timer.is_file():
            tell(*_SYSTEMCTL, "disable", "--now", timer.name)
        for path in (timer.parent / "timers.target.wants" / timer.name, timer, service):
            path.unlink(missing_ok=True)
        if running:
            tell(*_SYSTEMCTL, "daemon-reload")

    def caveats(self) -> list[str]:
        if (_LINGERING_USERS / getpass.getuser()).exists():
            return []
        return ["the timer runs only while you are logged in, unless you run `loginctl enable-linger`"]


def _units(name: str) -> tuple[Path, Path]:
    config = Path(os.environ.get("XDG_CONFIG_HOME", ""))
    folder = (config if config.is_absolute() else Path.home() / ".config") / "systemd/user"
    return folder / f"{name}.service", folder / f"{name}.timer"


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
