"""How long the commands and the Python API take, and how quickly a night stops."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil
from common import godel, main, read, report, workspace

from godel import Router


def _median_seconds(call: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def interfaces(data: Path) -> None:
    texts = [text for text, _ in read(data / "clinc150/test.csv")]
    for train in ("train_10.csv", "train.csv"):
        with workspace() as home:
            figures = {"init_s": godel(home, "init", data / "clinc150" / train).seconds}
            for arguments in (["--help"], ["next"], ["status"], ["ledger"], ["route", texts[0]]):
                command = [sys.executable, "-m", "godel", "--home", home, *arguments]
                figures[f"{arguments[0]}_s"] = _median_seconds(partial(subprocess.check_output, command), 5)
            figures |= _python_api(home, texts)
            report("interfaces", train=train, **{name: round(value, 2) for name, value in figures.items()})


def _python_api(home: Path, texts: list[str]) -> dict[str, float]:
    with Router.open(home) as router:
        unseen = iter(texts)
        return {
            "route_ms": 1000 * _median_seconds(lambda: router.route(next(unseen)), len(texts) - 20),
            "longest_request_ms": 1000 * _median_seconds(lambda: router.route(" ".join(texts)[:20_000]), 5),
            "route_many_per_s": len(texts) / _median_seconds(lambda: router.route_many(texts), 3),
            "teach_ms": 1000 * _median_seconds(lambda: router.teach(next(unseen), "weather"), 20),
        }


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
    main(interfaces, stopping)
