"""The report and the review page. Each is one file that loads nothing."""

import base64
import hashlib
import tempfile
from datetime import datetime
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from godel.console.chart import chart
from godel.errors import BadInput
from godel.service.report import Report
from godel.trials.slice_reads import FRESH_READS


def report_page(report: Report, token: str | None = None) -> str:
    """With the token, for a server, it links to the review page."""
    return _render("report.html", **dict(report), chart=chart(report.by_night), fresh_reads=FRESH_READS, token=token)


def review_page(token: str) -> str:
    return _render("review.html", token=token)


def write_report(report: Report, path: Path) -> None:
    """Whole or not at all, and for the owner alone."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir() or not path.parent.is_dir():
        raise BadInput(f"{path} cannot take the page; name an .html file in a folder that exists")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".godel-") as scratch:
        draft = Path(scratch, path.name)
        draft.touch(mode=0o600)
        draft.write_text(report_page(report), encoding="utf-8")
        draft.replace(path)


def _render(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["asset"] = lambda name: Markup(Path(__file__).with_name(name).read_text(encoding="utf-8"))
    templates.filters.update(
        csp_hash=lambda source: f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}",
        counted=lambda number, noun: f"{number:,} {noun}{'' if number == 1 else 's'}",
        percent=lambda share, decimals=1: "n/a" if share is None else f"{share:.{decimals}%}",
        day=lambda time: f"{datetime.fromisoformat(time):%-d %b}",
        minute=lambda time: f"{datetime.fromisoformat(time):%a %-d %b %Y, %H:%M}",
    )
    return templates
