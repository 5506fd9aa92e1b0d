"""`godel serve` and `godel report`."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from godel.cli.options import Home, Json, open_store
from godel.cli.output import say, say_json
from godel.errors import BadInput
from godel.settings import find_home

_REPORT_FILE = Path("godel-report.html")


def serve(
    host: Annotated[str, typer.Option(help="Off loopback, all but /health needs the token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8765,
    home: Home = None,
    json: Json = False,
) -> None:
    """Answer over HTTP, and serve the report and the review page."""
    from godel.server.server import open_server
    from godel.server.token import TOKEN_FILE, TOKEN_VARIABLE, given_token

    home = find_home(home)
    # uvicorn raises the signal again once it has stopped, and logged requests have yet to be written then.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), open_server(home, host, port) as server:
        file = None if given_token() else str(home / TOKEN_FILE)
        if json:
            say_json({"url": server.url, "token_file": file})
        else:
            # Away from a terminal, the output is somebody's log.
            token = server.token if sys.stdout.isatty() else "TOKEN"
            say(f"Serving on {server.url}; Ctrl-C stops it. The token is in {file or TOKEN_VARIABLE}.")
            say(f"  report  {server.url}/report?token={token}")
            say(f"  review  {server.url}/review?token={token}")
        if not server.on_loopback:
            say("This is plain HTTP off loopback: put a proxy with TLS before it.", colour="yellow", err=True)
        sys.stdout.flush()
        server.run()


def report(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help=f"Default: ./{_REPORT_FILE}.")
    ] = None,
    home: Home = None,
    json: Json = False,
) -> None:
    """Write one page on the last night, the router's figures and what waits for you."""
    from godel.service.report import report as gather

    if json and output:
        raise BadInput("--json prints the report's data and writes no page; give either it or --output")
    with open_store(home) as store:
        data = gather(store)
    if json:
        say_json(data)
        return
    from godel.console import write_report

    path = (output or _REPORT_FILE).absolute()
    write_report(data, path)
    say(f"Wrote {path}. It holds texts of your corpus, so only you can read it.")
