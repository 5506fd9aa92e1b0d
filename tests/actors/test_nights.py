"""Real nights on real Ray, each in a process of its own."""

import json
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from godel import BadInput
from godel.night.ray_config import load_ray_config
from godel.service.verify import verify
from godel.store import Store
from tests.helpers import command, godel, godel_json, one_turn

ALWAYS_OPEN = '[gate]\nstart = "00:00"\nend = "00:00"\nidle_minutes = 0\n'
SERVE_A_REQUEST = f"""
import pathlib, sys
sys.path.append({str(Path(__file__).parents[2])!r})
from tests.server.serving import serving
with serving(pathlib.Path(sys.argv[1])) as client:
    client.post("/route", json={{"text": "hello"}}, headers=client.key).raise_for_status()
"""


def eventually(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    raise AssertionError("it never happened")


def alive(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def titled(night, *titles):
    """Its living processes whose title holds one of these. None if one ended while they were read."""
    with suppress(psutil.Error):
        children = alive(night.children(recursive=True))
        return [child for child in children if any(title in " ".join(child.cmdline()) for title in titles)]


def start(home, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return psutil.Popen(command(home, "night", *arguments, "--json"), **pipes, **options)


def can_isolate():
    tools = all(map(shutil.which, ("unshare", "strace", "ip")))
    return tools and subprocess.run(["unshare", "-rn", "true"], capture_output=True).returncode == 0


def test_a_night_on_ray_mends_a_crippled_recipe_in_the_turns_that_next_names_as_plain_calls_do(plain, tmp_path):
    (plain / "godel.toml").write_text(ALWAYS_OPEN + '[night]\nresting = ["deep", "rule"]\n')
    twin = shutil.copytree(plain, tmp_path / "twin")
    (upcoming,) = godel_json(plain, "next")
    gate = ["--now"] if not upcoming["gate_open"] else []  # A laptop on battery.
    *lines, ending = godel_json(plain, "night", *gate)
    assert (lines[0]["axis"], lines[0]["proposal"]) == (upcoming["axis"], upcoming["proposal"])
    assert lines[0]["outcome"] == "adopted"
    assert ending["test"]["accuracy"] > 0.6
    assert godel_json(plain, "status")[0]["test_reads"] == 1
    with Store(plain) as by_ray, Store(twin) as by_day:
        first_turns = [one_turn(by_day).but(time="") for _ in range(3)]
        assert {line.axis for line in first_turns} == {line["axis"] for line in lines}
        assert [line.but(time="") for line in by_ray.ledger.lines()[1:4]] == first_turns
        assert verify(by_ray).ok
    assert "no proposal is left untried" in godel(plain, "night", "--now").stdout


@pytest.mark.skipif(not can_isolate(), reason="needs strace, iproute2 and network namespaces")
def test_init_route_serve_and_a_night_keep_to_loopback_and_to_their_own_folders(tmp_path, _small):
    home, trace = tmp_path / "new", tmp_path / "trace"
    (tmp_path / "ray_config.yaml").write_text("dashboard: true\n")
    (tmp_path / "threadpoolctl.py").write_text("raise SystemExit('imported from the current folder')")
    watched = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "-", "strace", "-f", "--seccomp-bpf"]
    watched += ["-e", "trace=connect,bind,sendto,sendmmsg,?mkdir,mkdirat", "-s", "0", "-A", "-o", str(trace)]
    commands = [["init", _small.parent / "small.csv"], ["route", "hello"], ["night", "--now", "--axis", "rule"]]
    for arguments in (*(command(home, *words)[1:] for words in commands), ["-c", SERVE_A_REQUEST, home]):
        # With -P, the current folder is off the path, as it is for the `godel` script.
        subprocess.run([*watched, sys.executable, "-P", *arguments], check=True, timeout=300)
    calls = trace.read_text()
    addresses = set(re.findall(r'inet_(?:addr\(|pton\(AF_INET6, )"([^"]+)"', calls))
    assert addresses
    assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    assert "htons(53)" not in calls  # A resolver on loopback would pass the question on.
    assert len(godel_json(home, "ledger")) == 4

    (scratch,) = re.findall(r'mkdir.*"(/[^"]*/godel-\w+)", 0700', calls)
    assert not Path(scratch).exists()
    made = re.findall(r'mkdir[^"]*"(/[^"]*)"', calls)
    assert [path for path in made if not path.startswith((scratch, str(home))) and "__pycache__" not in path] == []


def test_the_dashboard_names_each_actor_and_its_work_behind_a_token(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (home / "ray_config.yaml").write_text(f"dashboard_port: {port}\nnum_cpus: 1\n")
    night = start(home, "--now", "--axis", "rule", "--dashboard")
    try:
        address, token = re.search(r"Dashboard: (\S+)  token: (\w+)", night.stderr.readline()).groups()
        assert address == f"http://127.0.0.1:{port}"
        assert "stays up" in night.stderr.readline()

        def listed(kind, headers):
            request = urllib.request.Request(f"{address}/api/v0/{kind}?limit=1000", headers=headers)
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as reply:
                return json.load(reply)["data"]["result"]["result"]

        with pytest.raises(urllib.error.HTTPError, match="401"):
            listed("actors", {})
        signed = {"Authorization": f"Bearer {token}"}
        names = {actor["name"] for actor in listed("actors", signed)}
        assert {"gate", "rotation", "adopter", "proposer refit", "proposer rule", "judge paired", "judge cost"} <= names
        work = {"building rule: probe", "fitting 1 of 6: rule, probe", "judging rule: probe", "recording rule: probe"}
        eventually(lambda: work <= {task["name"] for task in listed("tasks", signed)})
        assert listed("nodes", signed)[0]["resources_total"]["CPU"] == 1
        children = night.children(recursive=True)
    finally:
        night.send_signal(signal.SIGINT)
    assert night.wait(60) == 0
    eventually(lambda: not alive(children))


def test_a_gate_that_shuts_stops_the_night_and_the_trial_is_taken_next_time(home):
    # The window is open now, and shuts while Ray starts or the first trials run.
    clock = time.time()
    opens, shuts = (time.strftime("%H:%M:%S", time.localtime(clock + offset)) for offset in (-60, 6))
    (home / "godel.toml").write_text(f'[gate]\nstart = "{opens}"\nend = "{shuts}"\nidle_minutes = 0\n')
    *_, ending = godel_json(home, "night")
    assert "outside the quiet window" in ending["night"]["reason"]
    assert godel_json(home, "next")[0]["axis"] is not None
    assert godel(home, "verify").returncode == 0


def test_a_night_outlives_kills_of_its_judges_and_rotation_and_stops_cleanly_if_the_adopter_keeps_dying(plain):
    def kill(*titles):
        (victim,) = eventually(lambda: titled(night, *titles))
        victim.kill()
        eventually(lambda: not alive([victim]))

    night = start(plain, "--now", "--axis", "adapter")
    assert json.loads(night.stdout.readline())["outcome"] == "adopted"
    judges = eventually(lambda: titled(night, "JudgeActor"))
    assert len(judges) == 5
    for judge in judges:
        judge.kill()
    kill("RotationActor", "ray::choosing")
    lines = [json.loads(night.stdout.readline()) for _ in range(3)]
    assert any(line["outcome"] == "refused" and not line["verdicts"][-1]["finished"] for line in lines)
    assert all(verdict["finished"] for verdict in lines[-1]["verdicts"])
    with Store(plain) as store, store.writing():  # So that no adopter finishes before it is killed.
        kill("ray::recording")
        kill("ray::recording")
    output, errors = night.communicate()
    assert "the adopter's process died twice" in json.loads(output.splitlines()[-1])["night"]["reason"]
    assert "Traceback" not in errors
    assert godel(plain, "verify").returncode == 0


def test_a_driver_killed_in_mid_night_leaves_no_process(home):
    night = start(home, "--now", "--axis", "adapter")
    assert "outcome" in json.loads(night.stdout.readline())
    children = night.children(recursive=True)
    night.kill()
    eventually(lambda: not alive(children))
    night.wait()
    assert godel(home, "verify").returncode == 0


def test_a_driver_killed_while_ray_starts_leaves_no_process(home):
    night = start(home, "--now")
    children = eventually(lambda: titled(night, "agent.py") and night.children(recursive=True))
    night.kill()
    night.wait()
    eventually(lambda: not alive(children))


@pytest.mark.skipif(not can_isolate(), reason="needs strace, iproute2 and network namespaces")
def test_a_night_is_refused_in_a_process_that_imported_ray_first(home):
    script = "import ray; from godel.cli import main; main()"
    night = ["unshare", "-rn", sys.executable, "-c", script, "--home", home, "night", "--now"]
    done = subprocess.run(night, capture_output=True, text=True, timeout=300)
    assert done.returncode == 2
    assert "Ray was imported before" in done.stderr


def test_a_cluster_that_does_not_answer_is_named(home):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        (home / "ray_config.yaml").write_text(f"address: 127.0.0.1:{closed.getsockname()[1]}\n")
        done = godel(home, "night", "--now")
    assert done.returncode == 2
    assert "no Ray cluster could be joined" in done.stderr


def test_only_the_workspaces_own_file_can_name_a_cluster(tmp_path):
    (home := tmp_path / "home").mkdir()
    (tmp_path / "ray_config.yaml").write_text("address: 127.0.0.1:1\n")
    with pytest.raises(BadInput, match="copy the file to"):
        load_ray_config(home)
    shutil.copy(tmp_path / "ray_config.yaml", home)
    assert load_ray_config(home).address == "127.0.0.1:1"
