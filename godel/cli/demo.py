"""`godel demo`."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from godel.cli.output import progress_bars, say
from godel.cli.views import say_line
from godel.runtime.decision import Decision
from godel.service.in_words import decision_in_words
from godel.store.lines import LedgerLine


def demo(
    home: Annotated[
        Path | None, typer.Option("--home", metavar="DIR", help="Keep the demo's workspace in this new folder.")
    ] = None,
) -> None:
    """The whole story on a bundled corpus, through the real loop, in a workspace of its own."""
    from godel.demo.story import Chapter, tell

    with tempfile.TemporaryDirectory(prefix="godel-demo-") as scratch:
        for event in tell((home or Path(scratch, "workspace")).absolute(), Path(scratch), progress_bars):
            match event:
                case Chapter(title):
                    say()
                    say(title, colour="cyan", bold=True)
                case LedgerLine():
                    say_line(event)
                case (str(text), Decision() as decision):
                    say(f"  {text:<50} {decision_in_words(decision)}")
                case str():
                    say(event)
