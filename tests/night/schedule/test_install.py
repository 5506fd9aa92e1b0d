import json
import plistlib
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from godel import BadInput
from godel.cli import app_for
from godel.night import schedule
from godel.store import Store

PROGRAMS = {"systemd": "systemctl", "cron": "crontab", "launchd": "launchctl"}
THEIRS = b"MAILTO=me\r\n\n# caf\xe9\x0c \n0 1 * * * backup  100\\%\n"


def files(user):
    kept = (path for path in user.rglob("*") if path.is_file() and path.name != "calls")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in kept}


def workspace(folder):
    folder.mkdir()
    return Store.create(folder)


def cli(store, *arguments):
    done = CliRunner().invoke(app_for([]), ["schedule", "--home", str(store.home), *arguments], catch_exceptions=False)
    assert done.exit_code == 0
    return done.stdout


@pytest.mark.parametrize("kind", PROGRAMS)
def test_a_job_is_installed_once_shown_and_removed(machine, empty, kind):
    user = machine(PROGRAMS[kind])
    assert "`godel schedule install`" in cli(empty)
    assert "Installed the night job" in cli(empty, "install")
    before = files(user)
    again = json.loads(cli(empty, "install", "--json"))
    assert (again["changed"], again["scheduler"], again["window"]) == (False, kind, "02:00-06:00")
    assert files(user) == before
    assert not any("install`" in note for note in again["notes"])
    assert json.loads(cli(empty, "remove", "--json"))["removed"] == [kind]
    assert not any(content or path.name != "crontab" for path, (content, _) in files(user).items())
    assert "has no night job" in cli(empty, "remove")
    assert not json.loads(cli(empty, "--json"))["installed"]


@pytest.mark.parametrize("kind", PROGRAMS)
def test_each_workspace_has_its_own_job_which_outlives_it(machine, empty, tmp_path, kind):
    machine(PROGRAMS[kind])
    (tmp_path / "link").symlink_to(empty.home)
    with workspace(tmp_path / "other") as other, Store(tmp_path / "link") as linked:
        assert [schedule.install(store) for store in (empty, other, linked)] == [True, True, False]
    shutil.rmtree(other.home)
    assert schedule.remove(other.home) == [kind]
    assert schedule.show(empty).installed


@pytest.mark.parametrize("kind", PROGRAMS)
def test_printing_shows_what_would_be_installed_and_installs_nothing(machine, empty, kind):
    user = machine()
    printed = cli(empty, "install", "--print", "--scheduler", kind)
    assert not files(user)
    machine(PROGRAMS[kind])
    schedule.install(empty)
    assert all(text.expandtabs(2) in printed for text in schedule.show(empty).definition.values())


@pytest.mark.parametrize("kind", PROGRAMS)
def test_a_changed_environment_is_noted_and_renewed(machine, empty, monkeypatch, kind):
    machine(PROGRAMS[kind])
    schedule.install(empty)
    monkeypatch.setenv("HF_HOME", "moved")
    assert any("renews it" in note for note in schedule.show(empty).notes)
    assert schedule.install(empty)
    assert "".join(schedule.show(empty).definition.values()).count(str(Path("moved").absolute())) == 1


@pytest.mark.parametrize("kind", ["systemd", "launchd"])
def test_a_job_that_was_switched_off_is_noted_and_started(machine, empty, kind):
    user = machine(PROGRAMS[kind])
    schedule.install(empty)
    active = next(user.glob("active *"))
    active.rename(user / active.name.replace("active", "disabled"))
    assert any("not active" in note for note in schedule.show(empty).notes)
    assert schedule.install(empty)
    assert list(user.glob("active *"))


@pytest.mark.parametrize(("kind", "step"), [("systemd", "enable"), ("launchd", "bootstrap"), ("cron", "-")])
def test_a_refused_job_leaves_nothing(machine, empty, kind, step):
    user = machine(PROGRAMS[kind])
    (user / f"fail {step}").touch()
    with pytest.raises(BadInput, match="Permission denied"):
        schedule.install(empty)
    assert list(files(user)) == [user / f"fail {step}"]


def test_systemd_is_chosen_only_if_its_manager_answers_and_a_job_moves_only_when_asked(machine, empty):
    user = machine("systemctl", "crontab")
    (user / "fail show-environment").touch()
    assert schedule.preview(empty)[0] == "cron"
    with pytest.raises(BadInput, match="systemd does not answer"):
        schedule.install(empty, "systemd")
    (user / "fail show-environment").unlink()
    assert schedule.preview(empty)[0] == "systemd"
    schedule.install(empty, "cron")
    assert not schedule.install(empty)
    assert schedule.install(empty, "systemd")
    assert (user / "crontab").read_bytes() == b""


@pytest.mark.parametrize(("kind", "cause"), [(None, "install cron"), ("at", "give one of launchd, systemd, cron")])
def test_a_missing_scheduler_is_named(machine, empty, kind, cause):
    machine()
    with pytest.raises(BadInput, match=cause):
        schedule.install(empty, kind)


def test_other_crontab_lines_are_kept_exactly_and_in_place(machine, empty, monkeypatch):
    crontab = machine("crontab") / "crontab"
    crontab.write_bytes(THEIRS)
    schedule.install(empty)
    later = b"#" + crontab.read_bytes().removeprefix(THEIRS) + b"SHELL=/bin/csh\n"
    crontab.write_bytes(crontab.read_bytes() + later)
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert schedule.install(empty)
    assert crontab.read_bytes() == THEIRS + schedule.preview(empty)[1]["crontab"].encode() + later
    schedule.remove(empty.home)
    assert crontab.read_bytes() == THEIRS + later


def test_an_unreadable_crontab_is_never_written_and_bars_no_timer(machine, empty):
    user = machine("crontab")
    (user / "crontab").write_bytes(THEIRS)
    (user / "fail -l").touch()
    for action in (lambda: schedule.install(empty), lambda: schedule.remove(empty.home)):
        with pytest.raises(BadInput, match=r"`crontab -l` failed \(Permission denied\)"):
            action()
    assert "Permission denied" in schedule.show(empty).notes[0]
    machine("systemctl")
    assert schedule.install(empty)
    assert schedule.remove(empty.home) == ["systemd"]
    assert (user / "crontab").read_bytes() == THEIRS


def test_busyboxs_words_for_no_crontab_are_understood(machine, empty, tmp_path):
    machine("crontab")
    program = tmp_path / "bin/crontab"
    program.write_text(program.read_text().replace("no crontab for me", "can't open 'me': No such file or directory"))
    assert schedule.install(empty)


def test_odd_paths_stay_text_in_units_and_agents(machine, tmp_path, monkeypatch):
    machine()
    monkeypatch.setenv("HF_HOME", '/a %h $b "c"')
    with workspace(tmp_path / "a %h $HOME \"b\" 'c' <&>\\") as store:
        service, _ = schedule.preview(store, "systemd")[1].values()
        (agent,) = schedule.preview(store, "launchd")[1].values()
    assert f'"--home" "{tmp_path}/a %%h $$HOME \\"b\\" \'c\' <&>\\\\"\n' in service
    assert 'Environment="HF_HOME=/a %%h $b \\"c\\""\n' in service
    agent = plistlib.loads(agent.encode())
    assert (agent["ProgramArguments"][0], agent["ProgramArguments"][-1]) == (sys.executable, str(store.home))
    assert agent["StartCalendarInterval"] == [{"Minute": minute} for minute in (0, 15, 30, 45)]


def test_what_a_job_cannot_hold_is_refused(machine, empty, tmp_path, monkeypatch):
    user = machine(*PROGRAMS.values())
    with workspace(tmp_path / "a\n* * * * * b") as store, pytest.raises(BadInput, match="control character"):
        schedule.install(store)
    monkeypatch.setattr(sys, "executable", "/it's/python")
    with pytest.raises(BadInput, match="use --scheduler cron"):
        schedule.install(empty, "systemd")
    monkeypatch.setenv("HF_HOME", "/long" * 200)
    with pytest.raises(BadInput, match="cron's limit"):
        schedule.install(empty, "cron")
    assert not files(user)


def test_the_job_gets_what_lasts_and_no_secret(machine, empty, monkeypatch, tmp_path):
    machine("launchctl")
    kept = {"TZ": "Asia/Tokyo", "HF_HUB_CACHE": "/models", "XAUTHORITY": "/cookies", "HTTPS_PROXY": "http://proxy"}
    left = {"DISPLAY": ":0", "HF_TOKEN": "secret", "KEY": "secret", "ALL_PROXY": "http://me:secret@proxy"}
    for name, value in (kept | left).items():
        monkeypatch.setenv(name, value)
    (empty.home / "godel.toml").write_text(
        "[tools]\nservers = 'mcp.json'\n[writer]\nurl = 'http://127.0.0.1'\napi_key_variable = 'KEY'\n"
        "[gate]\nstart = '23:55'\nend = '00:05'\n"
    )
    schedule.install(empty)
    state = schedule.show(empty)
    environment = plistlib.loads(next(iter(state.definition.values())).encode())["EnvironmentVariables"]
    assert environment.items() >= (kept | {"PATH": str(tmp_path / "bin")}).items()
    assert not environment.keys() & left.keys()
    assert any("ALL_PROXY" in note and "KEY in the scheduler's" in note for note in state.notes)
    assert any("widen it" in note for note in state.notes)
