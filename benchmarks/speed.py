"""How long the commands and the Python API take, beside the peers of `peers.py`."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import psutil
from common import CORPORA, accuracy, godel, main, peer, peer_command, read, report, workspace, write

from godel import Router
from godel.axes import AXES
from godel.judges import judge
from godel.judges.evidence import Evidence
from godel.store import Store


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def python_api(home: Path, texts: list[str], route: str) -> dict[str, float]:
    with Router.open(home) as router:
        times = [1000 * median_seconds(partial(router.route, text), 1) for text in texts]
        lessons = iter(texts)
        figures = {
            "median_ms": statistics.median(times),
            "p99_ms": statistics.quantiles(times, n=100)[98],
            "longest_request_ms": 1000 * median_seconds(lambda: router.route(" ".join(texts)[:20_000]), 5),
            "many_per_s": len(texts) / median_seconds(lambda: router.route_many(texts), 3),
            "teach_ms": 1000 * median_seconds(lambda: router.teach(f"{next(lessons)} now", route), 20),
        }
    return {name: round(value, 2) for name, value in figures.items()}


def _new_process(command: list[object], repeats: int) -> dict[str, float]:
    """Offline. Memory is the peak resident set, as the process's own parent is told it."""
    measure = (
        "import os, subprocess as s, sys, time; start = time.perf_counter();"
        "_, status, used = os.wait4(s.Popen(sys.argv[1:], stdout=s.DEVNULL, stderr=s.DEVNULL).pid, 0);"
        "print([time.perf_counter() - start, used.ru_maxrss / 1000]); sys.exit(status != 0)"
    )
    whole, offline = [sys.executable, "-c", measure, *map(str, command)], os.environ | {"HF_HUB_OFFLINE": "1"}
    runs = [json.loads(subprocess.check_output(whole, env=offline)) for _ in range(repeats)]
    seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
    return {"seconds": round(seconds, 2), "megabytes": round(megabytes)}


def _command(home: Path, *arguments: object, repeats: int = 3) -> dict[str, float]:
    return _new_process([sys.executable, "-m", "godel", "--home", home, *arguments], repeats)


def beside_peers(data: Path) -> None:
    train, test = data / "clinc150/train_10.csv", data / "clinc150/test.csv"
    texts = [text for text, _ in read(test)]
    with workspace() as home:
        saved = home.parent / "saved.json"
        for encoder in ("huggingface", "fastembed"):
            report("request", who=f"semantic-router, {encoder}", **peer("semantic_router", encoder, train, test, saved))
        report("request", who="SetFit", **peer("setfit_request", train, test))
        report("request", who="ONNX Runtime + scikit-learn", **peer("plain", train, test))
        godel(home, "init", train)
        report("request", who="godel", **python_api(home, texts, "weather"))
        report("new process", who="godel", **_command(home, "route", texts[0], repeats=5))
        loading = peer_command("saved_semantic_router", saved, texts[0])
        report("new process", who="semantic-router, fastembed", **_new_process(loading, 3))


def against_full_precision(data: Path) -> None:
    """The same recipe on the 8-bit graph, and on the model's fp32 export."""
    for corpus, train in product(CORPORA, ("train_10.csv", "train.csv")):
        figures, test = {}, data / corpus / "test.csv"
        for name, options in (("int8", []), ("fp32", ["--encoder", "Xenova/all-MiniLM-L6-v2"])):
            with workspace() as home:
                godel(home, "init", data / corpus / train, "--test", test, *options)
                figures[name] = accuracy(home, read(test))
        report("precision", corpus=corpus, train=train, **figures)


def interfaces(data: Path) -> None:
    test = read(data / "clinc150/test.csv")
    for train in ("train_10.csv", "train.csv"):
        with workspace('[gate]\nstart = "03:00"\nend = "03:00:01"\n') as home:
            init = godel(home, "init", data / "clinc150" / train, "--test", data / "clinc150/test.csv").seconds
            start, command = time.perf_counter(), [sys.executable, "-m", "godel", "--home", home]
            with subprocess.Popen([*command, "night", "--now", "--json"], stdout=subprocess.PIPE) as night:
                night.stdout.readline()
                first_verdict = time.perf_counter() - start
                night.send_signal(2)
            requests = home.parent / "requests.txt"
            requests.write_text("\n".join(f"{text} please" for text, _ in test))
            repeatable = [["--help"], ["next"], ["status"], ["ledger"], ["show", 2], ["night"], ["verify"], ["export"]]
            repeatable += [["routes"], ["skill", "list"], ["teach", "is it damp", "weather"], ["route", test[0][0]]]
            repeatable += [["imports"], ["explain", test[0][0]]]
            once = [["route", "--file", requests], ["observe", requests], ["review", "--json"], ["report", "--json"]]
            once += [["add", write(home.parent / "new.csv", [("is it muggy", "weather")]), "--now"]]
            once += [["forget", "is it damp"], ["eval", data / "clinc150/test.csv"], ["undo", 2]]
            once += [["backup", home.parent / "backup.tar"]]
            seconds = {
                " ".join(map(str, arguments[:2])).replace(str(home.parent), ""): _command(home, *arguments, repeats=n)
                for group, n in ((repeatable, 3), (once, 1))
                for arguments in group
            }
            report("commands", train=train, init=round(init, 1), first_verdict=round(first_verdict, 1))
            report("commands", train=train, **{name: figures["seconds"] for name, figures in seconds.items()})
            report("python", train=train, **python_api(home, [text for text, _ in test], "weather"), **_rejudging(home))


def _rejudging(home: Path) -> dict[str, float]:
    """Reading a stored trial, and the slower of the two panels that its evidence can serve."""
    with Store(home) as store:
        line = store.ledger.line(2)

        def panel(*names: str) -> object:
            evidence = Evidence.unpack(store.artefacts.get(line.evidence))
            return [judge(name, evidence) for name in (*names, "restraint", "goals", "structure", "cost")]

        slower = max(median_seconds(partial(panel, *names), 5) for names in (["paired"], ["no_harm", "calibration"]))
    return {"rejudging_ms": round(1000 * slower, 1)}


def long_ledger(data: Path) -> None:
    """One real line, repeated: nine refusals to each adoption."""
    with workspace() as home:
        godel(home, "init", data / "clinc150/train_10.csv")
        for lines in (1, 10_000):
            with Store(home) as store, store.writing():
                first = store.ledger.line(1)
                for number in range(1, lines):
                    axis, outcome = ("adapter", "refused") if number % 10 else ("refit", "adopted")
                    store.ledger.append(first.but(axis=axis, outcome=outcome, key=str(number), body=1))
            seconds = {name: _command(home, name, repeats=9)["seconds"] for name in ("status", "next")}
            (home / "godel.toml").write_text(f"night.resting = {list(AXES)}\n")
            seconds["night_with_no_work"] = _command(home, "night", "--now")["seconds"]
            (home / "godel.toml").unlink()
            report("long ledger", lines=lines, **seconds)


def cpus(data: Path) -> None:
    """A night of the adapter axis on 15,000 examples, confined to one core and to two, three times each."""
    cpus = sorted(os.sched_getaffinity(0))
    with workspace() as home:
        godel(home, "init", data / "clinc150/train.csv", "--test", data / "clinc150/test.csv")
        for number, count in enumerate((1, 2) * 3):
            copy = shutil.copytree(home, home.parent / str(number))
            os.sched_setaffinity(0, cpus[:count])
            night = godel(copy, "night", "--now", "--axis", "adapter")
            report("cores", cores=count, trials=len(night.output) - 1, seconds=round(night.seconds, 1))
    os.sched_setaffinity(0, cpus)


def starting(data: Path) -> None:
    """From the command to the moment at which its first candidate is being fitted."""
    with workspace() as home:
        godel(home, "init", data / "clinc150/train_10.csv")
        start = time.perf_counter()
        night = psutil.Popen([sys.executable, "-m", "godel", "--home", home, "night", "--now"], stdout=subprocess.PIPE)
        seen = {}
        while "fitting" not in seen:
            time.sleep(0.1)
            with suppress(psutil.Error):
                titles = " ".join(" ".join(child.cmdline()) for child in night.children(recursive=True))
                seen = {work: time.perf_counter() - start for work in ("building", "fitting") if work in titles} | seen
        night.send_signal(2)
        night.wait()
        report("starting", **{f"{work}_s": round(seconds, 1) for work, seconds in seen.items()})


def stopping(data: Path) -> None:
    """The quiet window ends during deep training. How long until the training processes are gone?"""
    with workspace() as home:
        godel(home, "init", data / "clinc150/train_10.csv")
        shuts = int(time.time()) + 35
        start, end = (time.strftime("%H:%M:%S", time.localtime(moment)) for moment in (shuts - 3600, shuts))
        (home / "godel.toml").write_text(f'[gate]\nstart = "{start}"\nend = "{end}"\nidle_minutes = 0\n')
        night = psutil.Popen(
            [sys.executable, "-m", "godel", "night", "--axis", "deep"], env=os.environ | {"GODEL_HOME": str(home)}
        )
        time.sleep(shuts - time.time() - 0.5)
        training = [child for child in night.children(recursive=True) if "deep training" in " ".join(child.cmdline())]
        while any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in training):
            time.sleep(0.02)
        stopped = time.time() - shuts
        night.wait()
        report("stopping", training=len(training), stopped_s=round(stopped, 2), exited_s=round(time.time() - shuts, 2))


if __name__ == "__main__":
    main(beside_peers, against_full_precision, interfaces, long_ledger, cpus, starting, stopping)
