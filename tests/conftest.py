"""Workspaces are fitted once with the real encoder, then copied for each test."""

import json
import os
import shutil

import pytest
from filelock import FileLock
from hypothesis import settings

from godel import Router, Skills
from godel.demo.corpus import requests, write
from godel.demo.episodes import install_tools
from godel.parts import encoder as encoder_part
from godel.parts.pretrained.source import DEFAULT_ENCODER, LARGE_ENCODER
from godel.runtime.stages.encoder import Encoder, load_encoder
from godel.service.create import create
from godel.settings import TEMPLATE
from godel.store import Store
from tests.helpers import DATA, PLAIN_RECIPE, SMALL, WITHOUT_DEEP, write_csv

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _away_from_real_workspaces(tmp_path, monkeypatch):
    monkeypatch.delenv("GODEL_HOME", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def _published_encoders_are_compiled_once():
    """In this process. Commands and nights compile their own."""
    compile_anew, kept = encoder_part.compile_encoder, {}

    def compile_once(source, factors=None):
        if factors or source.name not in (DEFAULT_ENCODER, LARGE_ENCODER):
            return compile_anew(source, factors)
        if source not in kept:
            kept[source] = compile_anew(source)
        return kept[source]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoder_part, "compile_encoder", compile_once)
        yield


@pytest.fixture(scope="session")
def _small(tmp_path_factory):
    def fit(folder):
        create(folder / "home", [write_csv(folder / "small.csv", SMALL)])
        (folder / "home/godel.toml").write_text(WITHOUT_DEEP)

    home = fitted_once(tmp_path_factory, "small", fit)
    with Store(home) as store:
        _kept_loaded = load_encoder(store.in_force().encoders[0], store.artefacts.get)
    yield home


@pytest.fixture(scope="session")
def _assistant(tmp_path_factory):
    def fit(folder):
        create(folder / "home", [write(folder / "train.jsonl", requests(slice(0, 12)))])

    return fitted_once(tmp_path_factory, "assistant", fit)


@pytest.fixture(scope="session")
def _plain(tmp_path_factory):
    def fit(folder):
        (folder / "home").mkdir()
        (folder / "home/godel.toml").write_text(PLAIN_RECIPE)
        test = write(folder / "test.jsonl", requests(slice(22, 26)))
        create(folder / "home", [write(folder / "train.jsonl", requests(slice(0, 22)))], test_file=test)

    return fitted_once(tmp_path_factory, "plain", fit)


@pytest.fixture(scope="session")
def orders_home(tmp_path_factory):
    """Six routes, five of them with arguments. Tests share it, so one that changes it takes `orders`."""
    return fitted_once(tmp_path_factory, "orders", lambda folder: create(folder / "home", [DATA / "orders.yml"]))


def fitted_once(tmp_path_factory, name, fit):
    """The first worker to need a workspace fits it, and each gets a copy."""
    root = tmp_path_factory.getbasetemp()
    folder = (root.parent if "PYTEST_XDIST_WORKER" in os.environ else root) / f"fitted-{name}"
    with FileLock(f"{folder}.lock"):
        if not (folder / "home/godel.db").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fit(folder)
    return shutil.copytree(folder, tmp_path_factory.mktemp(name), dirs_exist_ok=True) / "home"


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
