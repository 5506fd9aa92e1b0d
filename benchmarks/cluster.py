"""Nights on a Ray cluster of a head and two workers, each in namespaces of its own, with no way out.

The head has no cores to offer, so every fit runs on a worker. A worker sees neither the workspace nor the model cache.
Needs Linux, iproute2 and user namespaces.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
from common import godel, main, read, report, workspace, write
from huggingface_hub.constants import HF_HUB_CACHE

from godel.store import Store

_INSIDE = "GODEL_BENCHMARK_IN_NAMESPACE"
_HEAD = "10.99.0.1"
_PRIVATE = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
_RAY = f"{sys.executable} -m ray.scripts.scripts start --block --object-store-memory 500000000"
_RAY += """ --resources '{"TPU": 0}'"""


def _shell(script: str) -> None:
    subprocess.run(["sh", "-ec", script], check=True)


def _start_worker(number: int, scratch: Path, environment: dict[str, str]) -> psutil.Popen:
    address, link = f"10.99.0.{number + 1}", f"worker{number}"
    script = f"""
        mount -t tmpfs none '{scratch}'; mount -t tmpfs none '{HF_HUB_CACHE}'; mount -t tmpfs none /dev/shm
        echo {{}} > '{scratch}/ray_bootstrap_config.yaml'; echo ready; read linked
        ip link set lo up; ip address add {address}/24 dev {link}; ip link set {link} up
        exec {_RAY} --address {_HEAD}:6379 --node-ip-address {address} --num-cpus 1 > /dev/null"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    worker = psutil.Popen([*_PRIVATE, "sh", "-ec", script], env=environment, **pipes)
    worker.stdout.readline()
    _shell(f"ip link add to{link} master switch up type veth peer name {link} netns {worker.pid}")
    worker.stdin.write(b"\n")
    worker.stdin.close()
    return worker


def _wait_for(root: psutil.Process, title: str) -> None:
    while True:
        with suppress(psutil.Error):
            if any(title in " ".join(child.cmdline()) for child in root.children(recursive=True)):
                return
        time.sleep(0.1)


def _ledger(home: Path) -> list[object]:
    with Store(home) as store:
        return [line.but(time="") for line in store.ledger.lines()]


def _night(home: Path, axis: str, victim: psutil.Popen | None = None, work: str = "") -> dict[str, object]:
    command = [sys.executable, "-m", "godel", "--home", home, "night", "--now", "--axis", axis, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as night:
        if victim:
            _wait_for(victim, work)
            victim.kill()
        ending = json.loads(night.stdout.read().splitlines()[-1])["night"]
    return {"axis": axis, **ending, "status": night.returncode, "verified": godel(home, "verify").output[0]["ok"]}


def cluster(data: Path) -> None:
    if _INSIDE not in os.environ:
        inside = [*_PRIVATE, "--map-root-user", sys.executable, *sys.argv]
        sys.exit(subprocess.call(inside, env=os.environ | {_INSIDE: "1"}))
    _shell(f"ip link set lo up; ip link add switch up type bridge; ip address add {_HEAD}/24 dev switch")
    os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    with workspace() as home:
        scratch = home.parent
        godel(home, "init", write(scratch / "rows.csv", read(data / "clinc150/train_10.csv")[:60]))
        alone = shutil.copytree(home, scratch / "alone")
        (home / "ray_config.yaml").write_text(f"address: {_HEAD}:6379\n")
        (scratch / "ray_bootstrap_config.yaml").write_text("{}\n")
        nodes = os.environ | {"HOME": str(scratch)}
        options = f"--head --node-ip-address {_HEAD} --num-cpus 0 --include-dashboard false --temp-dir {scratch}/r"
        head = psutil.Popen(f"exec {_RAY} {options}", shell=True, env=nodes, stdout=subprocess.DEVNULL)
        _wait_for(head, "raylet/raylet")
        workers = [_start_worker(number, scratch, nodes) for number in (1, 2)]
        for worker in workers:
            _wait_for(worker, "raylet/raylet")

        for axis, victim in (("rule", None), ("deep", workers[0])):
            ending = _night(home, axis, victim, "deep training")
            godel(alone, "night", "--now", "--axis", axis)
            report("cluster", killed=bool(victim), same_ledger=_ledger(home) == _ledger(alone), **ending)
        report("cluster", killed="the last worker", **_night(home, "adapter", workers[1], "fitting"))
        for process in (*head.children(recursive=True), head):
            with suppress(psutil.Error):
                process.kill()


if __name__ == "__main__":
    main(cluster)
