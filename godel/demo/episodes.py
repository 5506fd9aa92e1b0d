"""What an agent does with the demo's tools, and a skill that a person gets wrong."""

import shutil
from pathlib import Path
from typing import Any

from godel.service.skills import Skills
from godel.settings import editing_settings, load_settings
from godel.store import Store
from godel.tools.toolbox import Toolbox

_NOTES = {
    "boiler.txt": "The boiler is serviced each October.",
    "wifi.txt": "The wifi router is behind the bookcase.",
    "bins.txt": "The bins go out on Tuesday.",
    "bicycle.txt": "The bicycle's tyres take 5 bar.",
}
_REQUESTS = {
    "boiler": "what did I note down about the boiler",
    "wifi": "read me my note on the wifi",
    "bins": "look in my notes for the bins",
}
CLOCK_SKILL = 'def run():\n    "Say what day it is."\n    return int(now() // 86400)\n'


def install_tools(home: Path) -> None:
    (home / "notes").mkdir()
    for name, text in _NOTES.items():
        (home / "notes" / name).write_text(text)
    shutil.copy(Path(__file__).with_name("tools.py"), home)
    with editing_settings(home) as settings:
        settings["tools"]["functions"].update({n: f"tools.py:{n}" for n in ("find_note", "read_note", "add_to_note")})
        settings["tools"]["read_only"] = ["find_note", "read_note"]


def record_episodes(store: Store) -> int:
    """Each is a real search, and a real reading of what it found."""
    with Skills(store.home) as skills, Toolbox(store, load_settings(store.home).tools) as tools:
        for about, request in _REQUESTS.items():
            found: Any = tools.call("find_note", {"about": about})
            reading = {"name": found["names"][0]}
            calls = [
                {"tool": "find_note", "arguments": {"about": about}, "result": found},
                {"tool": "read_note", "arguments": reading, "result": tools.call("read_note", reading)},
            ]
            skills.record(request, calls, success=True)
    return len(_REQUESTS)
