"""A workspace of every format version opens whole. `write.py` made the archives."""

import json
import tarfile
from pathlib import Path

import pytest

from godel import Router
from godel.runtime.recipe import Recipe
from godel.service import edit, schemas
from godel.service.rollback import roll_back
from godel.service.verify import verify
from godel.store.migration import FORMAT_VERSION
from godel.store.store import Store
from godel.store.tables.examples import training_examples
from godel.store.tables.routes import route_named
from tests.helpers import one_turn
from tests.store.workspaces.write import FOLDER, contents


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def home(request, tmp_path):
    with tarfile.open(FOLDER / f"format-{request.param}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "home"


def assert_holds(found, written):
    """A later version may add fields, and another processor may round differently."""
    if isinstance(written, dict):
        for name, value in written.items():
            assert_holds(found[name], value)
    elif isinstance(written, list):
        for pair in zip(found, written, strict=True):
            assert_holds(*pair)
    else:
        assert found == (pytest.approx(written, abs=0.005) if isinstance(written, float) else written)


def test_it_shows_the_same_examples_ledger_answers_and_programs(home):
    written, found = json.loads(home.with_name("contents.json").read_text()), contents(home)
    for line in (line for line in written["ledger"] if line["recipe"]):
        line["recipe"] = Recipe.model_validate({k: v for k, v in line["recipe"].items() if v is not None}).root
        line["recipe"].get("core", {}).pop("submitted", None)
    assert_holds(found, written)
    with Store(home) as store:
        assert verify(store).problems == []


def test_it_goes_on_learning_and_can_go_back_to_day_zero(home):
    with Store(home) as store, Router(home) as router:
        router.teach("fill the teapot", "boil")
        refit = one_turn(store)
        assert (refit.axis, refit.outcome) == ("refit", "adopted")
        _, stand_in = roll_back(store, 1)  # Day 0 is fitted again where `forget` has retired it.
        assert (stand_in or store.ledger.line(1)).variant.startswith(router.variant)
        assert store.in_force().recipe == store.ledger.line(1).recipe
        assert router.route("fill the teapot").route == "boil"
        assert verify(store).problems == []


@pytest.mark.parametrize("home", [1], indirect=True)
def test_a_router_of_format_1_obeys_no_prohibition_and_gets_a_detector_at_its_next_turn(home):
    with Store(home) as store, Router(home) as router:
        assert "detector" not in store.in_force().stages
        plain, forbidden = router.route_many(["play some jazz", "ok don't play some jazz"])
        assert (plain.route, forbidden.reason) == ("music", "forbidden")
        refit = one_turn(store)
        assert (refit.axis, refit.outcome) == ("refit", "adopted")
        assert {"detector", "opposites"} <= set(store.in_force().stages)
        assert router.route("i play some jazz").reason == "not_a_request"


@pytest.mark.parametrize("home", [1], indirect=True)
def test_a_router_of_format_1_keeps_to_a_new_schema_and_learns_arguments_from_its_old_rows(home, save):
    with Store(home) as store, Router(home) as router:
        schemas.set_schema(store, "music", Path("-"), '{"required": ["genre"]}')
        assert router.route("play some jazz").missing == ("genre",)
        music = [e.text for e in training_examples(store.db) if e.route == route_named(store.db, "music")]
        rows = [{"text": text, "label": "music", "arguments": {"genre": text.split()[-1]}} for text in music]
        assert edit.add(store, [save("again.json", rows)]).reread == len(rows)
        assert one_turn(store).outcome == "adopted"
        assert router.route(music[0]).arguments == rows[0]["arguments"]
