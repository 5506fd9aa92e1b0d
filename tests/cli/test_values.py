"""`godel values` and the commands for a route's arguments, beside a Router that is running."""

import json

from typer.testing import CliRunner

from godel import Router
from godel.cli import app_for
from godel.runtime.arguments.marks import Annotation
from godel.service import imports
from tests.corpus.annotated import give
from tests.helpers import SMALL, one_refit


def run(home, *arguments, input=None):
    done = CliRunner().invoke(app_for(arguments), [*arguments, "--home", str(home)], input, catch_exceptions=False)
    assert done.exit_code == 0
    return " ".join(done.stdout.split())


def test_a_running_router_follows_known_values_with_no_refit(orders):
    def booking(city):
        decision = router.route(f"book a table for four in {city}")
        return decision.ready, decision.arguments.get("city")

    with Router.open(orders) as router:
        variant = router.variant
        assert run(orders, "values", "set", "city", "-", input="value,synonyms\nQuimper,Kemper\n") == (
            "city has 1 known value."
        )
        assert booking("kemper") == (True, "Quimper") and not booking("Lyon")[0]
        assert "city 1 unknown you book_table" in run(orders, "values")
        assert "Quimper Kemper" in run(orders, "values", "show", "city")
        run(orders, "values", "clear", "city")
        assert booking("Lyon") == (True, "Lyon") and router.variant == variant


def test_a_running_router_follows_what_the_user_says_of_a_schema(orders):
    with Router.open(orders) as router:
        assert "people integer yes 30" in run(orders, "routes", "show", "book_table")
        assert "date a date, or else the words" in run(orders, "routes", "show", "book_table")
        run(orders, "routes", "require", "book_table", "city")
        assert router.route("book a table").missing == ("people", "city")
        run(orders, "routes", "optional", "book_table", "people")
        assert router.route("book a table").missing == ("city",)
        schema = json.dumps({"properties": {"people": {"type": "integer", "maximum": 9}}})
        said = run(orders, "routes", "schema", "book_table", "-", input=schema)
        assert "people integer up to 9 yes" in said and "orders.yml line 19: 12 is above the highest people, 9" in said
        assert not router.route("get us a table for 12").ready
        assert json.loads(run(orders, "routes", "schema", "book_table", "--clear", "--json"))["declared"] is None
        assert router.route("get us a table for 12").ready


def test_the_users_word_may_make_whole_calls_harder_and_a_file_may_not(store):
    def rows(arguments):
        return [(text, Annotation(arguments=arguments(text))) for text, label in SMALL if label == "email"]

    give(store, "a", *rows(lambda _: {}), label="email", state=None)
    assert one_refit(store).outcome == "adopted"
    give(store, "b", *rows(lambda text: {"id": text[::-1]}), label="email", state=None)
    assert one_refit(store).outcome == "refused"
    imports.accept(store, 3)
    assert one_refit(store).outcome == "adopted"
    give(store, "c", *rows(lambda _: {}), label="email", state=None)
    imports.accept(store, 4)
    assert one_refit(store).outcome == "adopted"
    imports.undo(store, 4)
    assert one_refit(store).outcome == "adopted"
