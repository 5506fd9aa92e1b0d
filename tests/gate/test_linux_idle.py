"""Mock file trees, with a real Xvfb and a real private dbus-daemon linked into them."""

import contextlib
import math
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import psutil
import pytest

from godel.gate.linux import x11
from godel.gate.linux.idle import read_idle
from godel.gate.readings import Idle, Unreadable

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux readers")

UID = os.getuid()
KEYBOARD = 'N: Name="AT Translated Set 2 keyboard"\nH: Handlers=sysrq kbd event1\nB: EV=120013\n\n'
TOUCHPAD = 'N: Name="Synaptics TouchPad"\nH: Handlers=mouse0 event4\nB: EV=b\n\n'
POWER_BUTTON = 'N: Name="Power Button"\nH: Handlers=kbd event0\nB: EV=3\n\n'
REMOTE_CONSOLE = 'N: Name="BMC Virtual Keyboard"\nH: Handlers=sysrq kbd event2\nB: EV=120013\n\n'
BUS_CONFIG = """<busconfig><listen>{}</listen><auth>EXTERNAL</auth><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


def read(root, **environ):
    return read_idle(root, environ, UID)


def attach(root, devices, flags="fpu"):
    (root / "proc/bus/input/devices").write_text(devices)
    (root / "proc/cpuinfo").write_text(f"processor\t: 0\nflags\t\t: {flags}\n")


def log_in(root, **fields):
    fields = {"UID": UID, "USER": "ada", "ACTIVE": 1, "STATE": "active", "CLASS": "user"} | fields
    (root / "run/systemd/sessions/2").write_text("".join(f"{k}={v}\n" for k, v in fields.items()))
    os.mkfifo(root / "run/systemd/sessions/2.ref")


def rest(terminal, seconds):
    terminal.touch()
    os.utime(terminal, (time.time() - seconds,) * 2)


def listen(path):
    server = socket.socket(socket.AF_UNIX)
    server.bind(str(path))
    server.listen()
    return server


@contextlib.contextmanager
def serve(*command):
    """Run a server, which prints one line when it is ready."""
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = process.stdout.readline().strip()
            assert line, f"{command[0]} did not start"
            yield process, line
        finally:
            process.send_signal(signal.SIGCONT)
            process.terminate()


@contextlib.contextmanager
def run_xvfb(root, *options):
    """An X server that asks for a cookie, and is display :0 of the mock machine."""
    cookies = root / "cookies"
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", os.urandom(16))
    cookies.write_bytes(b"\xff\xff" + b"".join(len(field).to_bytes(2) + field for field in fields))
    command = ("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-auth", cookies, *options)
    with serve(*command) as (process, number):
        (root / "tmp/.X11-unix/X0").symlink_to(f"/tmp/.X11-unix/X{number}")
        yield SimpleNamespace(process=process, number=number, cookies=str(cookies))


@pytest.fixture
def xvfb(root):
    with run_xvfb(root) as server:
        yield server


@pytest.fixture
def runtime(root):
    folder = root / f"run/user/{UID}"
    folder.mkdir(parents=True)
    return folder


@pytest.fixture
def bus(root, runtime):
    (root / "bus.conf").write_text(BUS_CONFIG.format(f"unix:path={runtime}/bus"))
    with serve("dbus-daemon", f"--config-file={root}/bus.conf", "--print-address") as (process, address):
        yield SimpleNamespace(process=process, address=address)


@pytest.fixture
def mutter(bus):
    """A stand-in for GNOME's idle monitor that has been idle for twenty minutes."""
    from jeepney import HeaderFields, message_bus, new_method_return
    from jeepney.io.blocking import open_dbus_connection

    monitor = SimpleNamespace(hung=False)
    wanted = {
        HeaderFields.path: "/org/gnome/Mutter/IdleMonitor/Core",
        HeaderFields.interface: "org.gnome.Mutter.IdleMonitor",
        HeaderFields.member: "GetIdletime",
    }

    def answer():
        with contextlib.suppress(ConnectionError):
            while call := connection.receive():
                if wanted.items() <= call.header.fields.items() and not monitor.hung:
                    connection.send(new_method_return(call, "t", (1_200_000,)))

    with open_dbus_connection(bus.address) as connection:
        connection.send_and_get_reply(message_bus.RequestName("org.gnome.Mutter.IdleMonitor"))
        thread = threading.Thread(target=answer)
        thread.start()
        yield monitor
        connection.sock.shutdown(socket.SHUT_RDWR)
        thread.join()


def test_a_machine_with_no_devices_and_no_terminals_is_idle(root):
    assert read(root).seconds == math.inf


@pytest.mark.parametrize(
    ("devices", "flags"), [(POWER_BUTTON, "fpu"), (REMOTE_CONSOLE, "fpu"), (KEYBOARD, "fpu hypervisor")]
)
def test_a_headless_server_is_idle_despite_devices_that_nobody_types_on(root, devices, flags):
    attach(root, devices, flags)
    assert read(root).seconds == math.inf


def test_a_keyboard_with_no_desktop_is_read_through_the_console(root):
    attach(root, KEYBOARD)
    rest(root / "dev/tty1", 5000)
    rest(root / "dev/pts/3", 90000)
    assert read(root).source == "terminal tty1"


@pytest.mark.parametrize("device", [KEYBOARD, TOUCHPAD])
def test_a_container_on_a_laptop_cannot_tell(root, device):
    attach(root, POWER_BUTTON + device)
    with pytest.raises(Unreadable, match="no desktop or console"):
        read(root)


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"TYPE": "wayland"}, "Wayland"),
        ({"TYPE": "x11"}, "display was not found"),
        ({"TYPE": "x11", "DISPLAY": ":0"}, ":0 is not running"),
        ({"TYPE": "wayland", "UID": UID + 1}, "belongs to ada"),
    ],
)
def test_an_idle_terminal_does_not_speak_for_an_unread_desktop(root, fields, problem):
    rest(root / "dev/tty1", 90000)
    log_in(root, **fields)
    with pytest.raises(Unreadable, match=problem):
        read(root)


@pytest.mark.parametrize("fields", [{"CLASS": "greeter"}, {"ACTIVE": 0}])
def test_a_login_screen_or_a_user_switched_away_is_no_desktop(root, fields):
    log_in(root, TYPE="x11", DISPLAY=":0", UID=UID + 1, **fields)
    with listen(root / "tmp/.X11-unix/X0"):
        assert read(root).seconds == math.inf


def test_another_jobs_xvfb_is_no_desktop(root):
    (root / "tmp/.X99-lock").write_text("        42\n")
    (root / "proc/42").mkdir()
    (root / "proc/42/comm").write_text("Xvfb\n")
    with listen(root / "tmp/.X11-unix/X99"):
        assert read(root).seconds == math.inf


def test_sockets_left_by_dead_servers_are_no_desktop(root, runtime):
    listen(root / "tmp/.X11-unix/X0").close()
    listen(runtime / "wayland-0").close()
    assert read(root).seconds == math.inf


def test_a_display_forwarded_by_ssh_is_not_this_machines(root):
    assert read(root, DISPLAY="localhost:10.0").seconds == math.inf


@pytest.mark.skipif(not shutil.which("xdotool"), reason="needs xdotool")
def test_a_real_key_press_resets_the_idle_time(root, xvfb):
    def seconds():
        return read(root, DISPLAY=":0", XAUTHORITY=xvfb.cookies).seconds

    while (before := seconds()) < 1:
        time.sleep(0.1)
    pressed = time.monotonic()
    environ = os.environ | {"DISPLAY": f":{xvfb.number}", "XAUTHORITY": xvfb.cookies}
    subprocess.run(["xdotool", "key", "a"], env=environ, check=True)
    # However slow the machine, a counter that was not reset would be `before` ahead of this.
    assert seconds() < time.monotonic() - pressed + before / 2


@pytest.mark.parametrize("place", [".Xauthority", f"run/user/{UID}/gdm/Xauthority", "tmp/xauth_AbCdEf"])
def test_a_cron_job_finds_the_display_and_its_cookie(root, xvfb, place):
    (root / place).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(xvfb.cookies, root / place)
    assert read(root, HOME=str(root)).source == "X display :0"


def test_a_display_that_refuses_names_the_variable_to_set(root, xvfb):
    with pytest.raises(Unreadable, match="refused") as raised:
        read(root)
    assert "XAUTHORITY" in raised.value.fix


def test_a_stale_cookie_is_passed_over_in_silence(root, xvfb, capfd):
    shutil.copy(xvfb.cookies, root / ".Xauthority")
    (root / "stale").write_bytes((root / ".Xauthority").read_bytes()[:-16] + bytes(16))
    assert read(root, XAUTHORITY=str(root / "stale"), HOME=str(root)).source == "X display :0"
    os.write(2, b"still heard")
    assert capfd.readouterr() == ("", "still heard")


def test_readings_leave_no_descriptor_open(root, xvfb):
    before = psutil.Process().num_fds()
    read(root, XAUTHORITY=xvfb.cookies)
    with pytest.raises(Unreadable, match="refused"):
        read(root)
    xvfb.process.send_signal(signal.SIGSTOP)
    with pytest.raises(Unreadable, match="did not answer"):
        read(root, XAUTHORITY=xvfb.cookies)
    assert psutil.Process().num_fds() <= before


@pytest.mark.parametrize("fate", [signal.SIGSTOP, signal.SIGTERM])
def test_a_display_that_freezes_or_ends_in_mid_reading_is_given_up_on(root, xvfb, monkeypatch, fate):
    def after_its_fate(connection, name):
        xvfb.process.send_signal(fate)
        os.waitid(os.P_PID, xvfb.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        return has_extension(connection, name)

    has_extension = x11._has_extension
    monkeypatch.setattr(x11, "_has_extension", after_its_fate)
    with pytest.raises(Unreadable, match="did not answer"):
        read(root, XAUTHORITY=xvfb.cookies)


def test_a_missing_libxcb_is_named(root, xvfb, monkeypatch):
    monkeypatch.delitem(sys.modules, "xcffib", raising=False)
    monkeypatch.setattr("ctypes.util.find_library", lambda name: str(root / "no-such-library.so"))
    with pytest.raises(Unreadable, match="libxcb"):
        read(root, XAUTHORITY=xvfb.cookies)


def test_a_display_without_the_extension_is_unreadable(root):
    with run_xvfb(root, "-extension", "MIT-SCREEN-SAVER") as xvfb, pytest.raises(Unreadable, match="lacks"):
        read(root, XAUTHORITY=xvfb.cookies)


def test_a_frozen_display_is_given_up_on(root, xvfb):
    xvfb.process.send_signal(signal.SIGSTOP)
    with pytest.raises(Unreadable, match="did not answer"):
        read(root, XAUTHORITY=xvfb.cookies)


def test_the_process_outlives_the_x_server(root, xvfb):
    read(root, DISPLAY=":0", XAUTHORITY=xvfb.cookies)
    xvfb.process.terminate()
    xvfb.process.wait()
    with pytest.raises(Unreadable, match="not running"):
        read(root, DISPLAY=":0", XAUTHORITY=xvfb.cookies)


def test_x_is_not_trusted_beside_a_wayland_compositor(root, runtime, xvfb):
    with listen(runtime / "wayland-0"), pytest.raises(Unreadable, match="Wayland"):
        read(root, DISPLAY=":0", XAUTHORITY=xvfb.cookies)


def test_a_display_that_calls_itself_xwayland_is_not_trusted(root, xvfb, monkeypatch):
    monkeypatch.setattr(x11, "_has_extension", lambda connection, name: True)
    with pytest.raises(Unreadable, match="XWayland"):
        read(root, XAUTHORITY=xvfb.cookies)


def test_a_cron_job_finds_gnome(root, mutter):
    log_in(root, TYPE="wayland")
    assert read(root) == Idle(1200, "GNOME")


def test_gnome_is_found_by_the_bus_variable(root, bus, mutter):
    environ = {"DBUS_SESSION_BUS_ADDRESS": bus.address, "XDG_RUNTIME_DIR": str(root)}
    assert read(root, WAYLAND_DISPLAY="wayland-0", **environ).source == "GNOME"


def test_a_bad_bus_variable_does_not_hide_gnome(root, mutter):
    assert read(root, WAYLAND_DISPLAY="wayland-0", DBUS_SESSION_BUS_ADDRESS="disabled:").source == "GNOME"


def test_gnome_speaks_for_a_display_that_refuses(root, xvfb, mutter):
    assert read(root).source == "GNOME"


def test_the_least_idle_source_decides(root, mutter):
    log_in(root, TYPE="wayland")
    rest(root / "dev/pts/0", 60)
    assert read(root).source == "terminal pts/0"


def test_a_wayland_desktop_other_than_gnome_is_unreadable(root, bus):
    with pytest.raises(Unreadable, match="Wayland"):
        read(root, WAYLAND_DISPLAY="wayland-0")


def test_a_frozen_gnome_is_given_up_on(root, mutter):
    mutter.hung = True
    with pytest.raises(Unreadable, match="does not answer"):
        read(root, WAYLAND_DISPLAY="wayland-0")


def test_a_frozen_bus_is_given_up_on(root, bus):
    bus.process.send_signal(signal.SIGSTOP)
    with pytest.raises(Unreadable, match="does not answer"):
        read(root, WAYLAND_DISPLAY="wayland-0")
