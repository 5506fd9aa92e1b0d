"""An agent of macOS's launchd."""

import os
import plistlib
import shutil
from pathlib import Path

from godel.night.schedule.job import MINUTES_BETWEEN_TRIES, Job
from godel.night.schedule.scheduler import Definition, read_files, succeeds, tell, writing_files


class Launchd:
    def is_available(self) -> bool:
        return shutil.which("launchctl") is not None

    def define(self, job: Job) -> Definition:
        agent = {
            "Label": job.name,
            "ProgramArguments": job.command,
            "EnvironmentVariables": job.environment,
            "StartCalendarInterval": [{"Minute": minute} for minute in range(0, 60, MINUTES_BETWEEN_TRIES)],
        }
        return {str(_file(job.name)): plistlib.dumps(agent).decode()}

    def installed(self, name: str) -> Definition:
        return read_files(_file(name))

    def is_active(self, name: str) -> bool:
        return succeeds("launchctl", "print", f"{_domain()}/{name}")

    def install(self, job: Job) -> None:
        with writing_files(self.define(job)):
            self._unload(job.name)
            # A job that was disabled stays so across restarts, and cannot be loaded.
            tell("launchctl", "enable", f"{_domain()}/{job.name}")
            tell("launchctl", "bootstrap", _domain(), str(_file(job.name)))

    def remove(self, name: str) -> None:
        self._unload(name)
        _file(name).unlink()

    def caveats(self) -> list[str]:
        return ["the agent runs only while you are logged in and the Mac is awake"]

    def _unload(self, name: str) -> None:
        if self.is_active(name):
            tell("launchctl", "bootout", f"{_domain()}/{name}")


def _file(name: str) -> Path:
    return Path.home() / "Library/LaunchAgents" / f"{name}.plist"


def _domain() -> str:
    return f"gui/{os.getuid()}"
