"""A real night on Ray, on a laptop made of an Xvfb and a folder, in a mount namespace of its own."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from godel.service.verify import verify
from godel.store import Store
from tests.gate.test_linux_idle import read, run_xvfb
from tests.gate.test_linux_power import MOUSE, PLUGGED, UNPLUGGED, battery, install
from tests.helpers import command, crew_for, one_turn
from tests.promises.namespaces import needs_mount_namespaces
from tests.server.serving import eventually

pytestmark = needs_mount_namespaces

IDLE_MINUTES = 0.04
SETTINGS = """
gate = {{ start = "00:00", end = "00:00", idle_minutes = {idle} }}
writer = {{ url = "http://127.0.0.1:{port}/v1", model = "silent" }}
"""
# The desktop, terminals and batteries of whoever runs the test are out of sight.
MOUNTS = """
mount --bind sys/class /sys/class
mount --rbind tmp/.X11-unix /tmp/.X11-unix
mount -t tmpfs none /run
mount -t tmpfs none /dev/pts
exec "$@"
"""
PULL_THE_PLUG = f"""
import json, pathlib, types
from godel.actors.shells import GateActor
from godel.settings import Settings
settings = Settings(gate=dict(start="00:00", end="00:00", idle_minutes={IDLE_MINUTES}))
gate = GateActor("gate", types.SimpleNamespace(settings=settings, user_folders=dict()))
before = gate.check()
pathlib.Path("sys/class/power_supply/AC/online").write_text({UNPLUGGED["online"]!r})
print(json.dumps([before.open, gate.check().reason]))
"""


@pytest.fixture
def laptop():
    """Idle, plugged in and held at a charge limit, with a wireless mouse."""
    with tempfile.TemporaryDirectory(prefix="gate-", dir="/tmp") as name:
        root = Path(name)
        (root / "tmp/.X11-unix").mkdir(parents=True)
        install(root, {"AC": PLUGGED, "BAT0": battery("Not charging"), "hidpp_battery_0": MOUSE})
        with run_xvfb(root) as xvfb:
            eventually(lambda: read(root, XAUTHORITY=xvfb.cookies).seconds > 60 * IDLE_MINUTES)
            (root / "tmp/.X11-unix/X0").unlink()
            (root / "tmp/.X11-unix/X0").touch()
            hidden = ("WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS")
            environ = {name: value for name, value in os.environ.items() if name not in hidden}
            mounts = f"mount --bind /tmp/.X11-unix/X{xvfb.number} tmp/.X11-unix/X0{MOUNTS}"

            def start(arguments):
                return subprocess.Popen(
                    ["unshare", "-rm", "sh", "-ec", mounts, "-", *arguments],
                    cwd=root,
                    env=environ | {"DISPLAY": ":0", "XAUTHORITY": xvfb.cookies},
                    stdout=subprocess.PIPE,
                )

            yield SimpleNamespace(root=root, start=start)


def press_a_key(laptop):
    if not shutil.which("xdotool"):
        pytest.skip("needs xdotool")
    with laptop.start(["xdotool", "key", "a"]) as xdotool:
        assert xdotool.wait() == 0


def test_the_gate_that_a_night_keeps_asking_shuts_when_the_plug_is_pulled(laptop):
    with laptop.start([sys.executable, "-c", PULL_THE_PLUG]) as asked:
        before, after = json.load(asked.stdout)
    assert before and "on battery" in after


def test_a_key_in_mid_trial_stops_the_night_and_leaves_no_verdict(home, laptop):
    # A writer that never answers holds the trial open, and sees when the work ends.
    with socket.create_server(("127.0.0.1", 0)) as writer, Store(home) as store:
        (home / "godel.toml").write_text(SETTINGS.format(idle=IDLE_MINUTES, port=writer.getsockname()[1]))
        one_turn(store, "core")  # The composer's comes before the writer's.
        turn, before = crew_for(store).plan("core").turn, store.ledger.lines()
        writer.settimeout(120)
        with laptop.start(command(home, "night", "--axis", "core", "--json")) as night:
            try:
                with writer.accept()[0] as asked:
                    press_a_key(laptop)
                    asked.settimeout(60)
                    assert b"/v1/chat/completions" in asked.makefile("rb").read()
                ending = json.loads(night.communicate(timeout=60)[0])["night"]
            finally:
                night.kill()
        assert ending["reason"].startswith("the gate shut") and "(X display :0)" in ending["reason"]
        assert (night.returncode, ending["missed"], ending["trials"]) == (0, False, 0)
        assert (store.ledger.lines(), crew_for(store).plan("core").turn) == (before, turn)
        assert verify(store).ok
