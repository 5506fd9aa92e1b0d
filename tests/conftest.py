"""Workspaces are fitted once with the real encoder, then copied for each test."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from godel import Router, Skills
from godel.demo.corpus import requests, write
from godel.demo.episodes import install_tools
from godel.runtime.stages.encoder import Encoder
from godel.service.create import create
from godel.settings import TEMPLATE
from godel.store import Store
from tests.helpers import PLAIN_RECIPE, SMALL, WITHOUT_DEEP, write_csv

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _away_from_real_workspaces(tmp_path, monkeypatch):
    monkeypatch.delenv("GODEL_HOME", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def _small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    create(folder / "home", [write_csv(folder / "small.csv", SMALL)])
    (folder / "home/godel.toml").write_text(WITHOUT_DEEP)
    return folder / "home"


@pytest.fixture(scope="session")
def _assistant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assistant")
    create(folder / "home", [write(folder / "train.jsonl", requests(slice(0, 12)))])
    return folder / "home"


@pytest.fixture(scope="session")
def _plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    (folder / "home").mkdir()
    (folder / "home/godel.toml").write_text(PLAIN_RECIPE)
    test = write(folder / "test.jsonl", requests(slice(22, 26)))
    create(folder / "home", [write(folder / "train.jsonl", requests(slice(0, 22)))], test_file=test)
    return folder / "home"


@pytest.fixture(scope="session")
def orders_home(tmp_path_factory):
    """Six routes, five of them with arguments. Tests share it, so one that changes it takes `orders`."""
    home = tmp_path_factory.mktemp("orders") / "home"
    create(home, [Path(__file__).parent / "data/orders.yml"])
    return home


@pytest.fixture
def orders(orders_home, tmp_path):
    return shutil.copytree(orders_home, tmp_path / "orders")


@pytest.fixture
def home(_small, tmp_path):
    """Four routes with eight examples each."""
    return shutil.copytree(_small, tmp_path / "home")


@pytest.fixture
def assistant(_assistant, tmp_path):
    """The demo's thirty routes, twelve examples each."""
    return shutil.copytree(_assistant, tmp_path / "assistant")


@pytest.fixture
def plain(_plain, tmp_path):
    """The demo's routes with a test file, and a crippled recipe.

    An adapter provably beats it, which shows that adoption works, and not that adapters beat the default recipe.
    """
    return shutil.copytree(_plain, tmp_path / "plain")


@pytest.fixture
def store(home):
    with Store(home) as opened:
        yield opened


@pytest.fixture
def router(home):
    with Router.open(home) as opened:
        yield opened


@pytest.fixture
def empty(tmp_path):
    """A store with no corpus and no router."""
    (tmp_path / "empty").mkdir()
    with Store.create(tmp_path / "empty") as opened:
        yield opened


@pytest.fixture
def encoded(monkeypatch):
    """Every text that reaches an encoder."""
    seen, encode = set(), Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts, *more: seen.update(texts) or encode(self, texts, *more))
    return seen


@pytest.fixture
def save(tmp_path):
    """Writes bytes, a text, or anything else as JSON."""

    def save(name, content):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def skills(home):
    """With the demo's tools: `find_note` and `read_note` are read-only, and `add_to_note` is not."""
    (home / "godel.toml").write_text(TEMPLATE.read_text())
    install_tools(home)
    with Skills.open(home) as opened:
        yield opened
