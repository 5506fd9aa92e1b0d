"""`godel mcp`."""

import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from godel.cli.options import Home
from godel.cli.output import say
from godel.settings import find_home


class _Warnings(logging.Handler):
    """They can quote what a server said."""

    def emit(self, record: logging.LogRecord) -> None:
        first, *traceback = self.format(record).split("\n")
        for line in (f"godel: {first}", *traceback):
            say(line, err=True)


def mcp(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="An mcpServers file. Default: the last one given.")
    ] = None,
    log: Annotated[
        bool | None,
        typer.Option("--log/--no-log", help="Learn from searches and calls. Default: log_requests in godel.toml."),
    ] = None,
    home: Home = None,
) -> None:
    """Be one MCP server, over stdio, that finds and calls the tools of many."""
    from godel.gateway.gateway import Gateway, remember_servers

    if file:  # Clients start it with no shell, which would have expanded ~.
        remember_servers(find_home(home), Path(os.path.expanduser(file)))  # noqa: PTH111
    gateway = Gateway(find_home(home), log=log)

    from godel.gateway.stdio import serve_stdio

    logging.basicConfig(format="%(message)s", handlers=[_Warnings()])
    if sys.stdin.isatty():
        say("Waiting for an MCP client on standard input; have your client start this. Ctrl-C stops it.", err=True)
    serve_stdio(gateway)
