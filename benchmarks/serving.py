"""`godel serve` under load: its rate against `route_many`'s, and two servers through 50 swaps."""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import psutil
import uvloop
from common import godel, main, read, report, workspace, write

from godel import Router
from godel.message import short
from godel.store import Store

CLIENTS, SWAPS, ROUNDS, SECONDS_A_ROUND = 16, 50, 3, 4
SWAPS_AN_ADOPTION = 5


@dataclass
class Server:
    process: psutil.Process
    port: int
    failed: int = 0
    waits: list[float] = field(default_factory=list)
    last_seen: dict[str, float] = field(default_factory=dict)
    """When each variant last gave an answer."""


@contextmanager
def _server(home: Path) -> Iterator[Server]:
    command = [sys.executable, "-m", "godel", "serve", "--home", str(home), "--port", "0", "--json"]
    with psutil.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            yield Server(process, int(json.loads(process.stdout.readline())["url"].rpartition(":")[2]))
        finally:
            process.terminate()


async def _client(server: Server, texts: Iterator[str], goes_on: Callable[[], bool]) -> None:
    """Bare streams, because an HTTP library would use more of the cores than the server does."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    while goes_on():
        body, start = json.dumps({"text": next(texts)}).encode(), time.monotonic()
        writer.write(b"POST /route HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        try:
            head = await reader.readuntil(b"\r\n\r\n")
            answer = json.loads(await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0])))
            server.last_seen[answer["variant"]] = time.monotonic()
        except (OSError, EOFError, KeyError):
            server.failed += 1
            writer.close()
            reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        server.waits.append(time.monotonic() - start)
    writer.close()


async def _load(servers: list[Server], texts: list[str], goes_on: Callable[[], bool]) -> None:
    stream = cycle(texts)
    await asyncio.gather(*(_client(servers[at % len(servers)], stream, goes_on) for at in range(CLIENTS)))


def _requests_a_second(server: Server, texts: list[str], seconds: float) -> float:
    before, start = len(server.waits), time.monotonic()
    uvloop.run(_load([server], texts, lambda: time.monotonic() < start + seconds))
    return (len(server.waits) - before) / (time.monotonic() - start)


def rate(data: Path) -> None:
    """The clients run on the same cores as the server."""
    texts = [text for text, _ in read(data / "clinc150/test.csv")]
    with workspace() as home:
        godel(home, "init", data / "clinc150/train_10.csv")
        with Router.open(home) as router, _server(home) as server:
            direct, served = [], []
            for _ in range(ROUNDS):
                start = time.monotonic()
                direct.append(len(router.route_many(texts)) / (time.monotonic() - start))
                served.append(_requests_a_second(server, texts, SECONDS_A_ROUND))
    report(
        "rate",
        route_many_per_s=round(statistics.median(direct)),
        post_route_per_s=round(statistics.median(served)),
        percent=round(100 * statistics.median(served) / statistics.median(direct)),
        median_ms=round(1000 * statistics.median(server.waits), 1),
        failed=server.failed,
    )


def swaps(data: Path) -> None:
    """Every fifth swap adopts a refit. The others roll back and forward between the last two variants."""
    rows = read(data / "clinc150/test.csv")
    with workspace() as home:
        godel(home, "init", data / "clinc150/train_10.csv")
        with _server(home) as first, _server(home) as second:
            delays, memory = uvloop.run(_swaps_under_load(home, [first, second], rows))
    waits = first.waits + second.waits
    report(
        "swaps",
        swaps=len(delays),
        requests=len(waits),
        failed=first.failed + second.failed,
        median_request_ms=round(1000 * statistics.median(waits), 1),
        slowest_request_ms=round(1000 * max(waits)),
        median_until_both_s=round(statistics.median(delays), 2),
        longest_until_both_s=round(max(delays), 2),
        megabytes_by_swap={swap: memory[swap - 1] for swap in (1, *range(10, SWAPS + 1, 10))},
    )


async def _swaps_under_load(
    home: Path, servers: list[Server], rows: list[tuple[str, str]]
) -> tuple[list[float], list[list[int]]]:
    delays, memory, added = [], [], home.parent / "added.csv"
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_load(servers, [text for text, _ in rows], lambda: len(delays) < SWAPS))
        with Store(home) as store:
            for swap in range(SWAPS):
                if swap % SWAPS_AN_ADOPTION:
                    arguments = ("rollback", store.ledger.lines(2)[0].number)
                else:
                    arguments = ("add", write(added, [rows[swap]]), "--now")
                delays.append(await _seconds_until_all_follow(store, servers, arguments))
                memory.append([round(server.process.memory_info().rss / 1e6) for server in servers])
    return delays, memory


async def _seconds_until_all_follow(store: Store, servers: list[Server], arguments: tuple[object, ...]) -> float:
    old, command = store.ledger.head(), asyncio.create_task(asyncio.to_thread(godel, store.home, *arguments))
    while not command.done() and store.ledger.head() == old:
        await asyncio.sleep(0.005)
    moved, new = time.monotonic(), store.ledger.head()
    if new == old:
        raise RuntimeError(f"{arguments} left the same variant in force: {command.result().output}")
    async with asyncio.timeout(60):
        while any(server.last_seen.get(short(new), 0) < moved for server in servers):
            await asyncio.sleep(0.005)
    seconds = time.monotonic() - moved
    await command
    return seconds


if __name__ == "__main__":
    main(rate, swaps)
