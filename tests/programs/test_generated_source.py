"""Whatever a text holds, it stays a string in the source that godel writes."""

import ast

from hypothesis import given
from hypothesis import strategies as st

from godel.programs.compiler import compile_skill
from godel.programs.composer import compose
from godel.programs.mistakes import Answered
from godel.sandbox import namespace
from godel.sandbox.policy import compile_program
from godel.store.tables.episodes import Call, Episode, canonical

PIECES = ["'", '"', '"""', "\\", "\n", "\r", "\0", "\u2028", "{x}", ")", "#", "call", "tool", "_x", "if", "1", "\ufb01"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=5).map("".join)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS
VALUES = st.recursive(SCALARS, lambda v: st.lists(v, max_size=2) | st.dictionaries(TEXTS, v, max_size=2), max_leaves=4)


def function_in(source, name, **powers):
    scope = {"__builtins__": namespace.standard_names() | {"_step_": lambda: True}, **powers}
    exec(compile_program(source), scope)
    return scope[name]


@given(TEXTS.filter(bool), st.dictionaries(TEXTS, st.tuples(VALUES, VALUES), max_size=3), TEXTS, st.booleans())
def test_a_compiled_skill_makes_exactly_the_calls_of_its_episodes(tool, arguments, key, several):
    episodes = [
        Episode(
            request="r",
            success=True,
            calls=[
                Call(tool=tool, arguments={name: pair[at] for name, pair in arguments.items()}, result={key: found}),
                Call(tool=tool, arguments={key: found}),
            ],
        )
        for at, found in enumerate(["found first", "found second"][: 1 + several])
    ]
    source, parameters = compile_skill(episodes)
    assert {type(node) for node in ast.parse(source).body[0].body} == {ast.Assign, ast.Return}
    for episode in episodes:
        made = []

        def call(tool, /, made=made, episode=episode, **given):
            made.append(canonical([tool, given]))
            return episode.calls[len(made) - 1].result

        given_values = {name: episode.calls[at].arguments[argument] for name, (at, argument) in parameters.items()}
        function_in(source, "run", call=call)(**given_values)
        assert made == [recorded.key for recorded in episode.calls]


@given(TEXTS.filter(bool), TEXTS)
def test_a_composed_core_returns_exactly_the_routes_name(route, odd):
    rows = [Answered(f"x{odd.replace(' ', '')}7 cue", route, None, family) for family in range(4)]
    vote = function_in(compose(rows), "vote")
    assert vote(rows[0].text, (route,)) == route
    assert vote(rows[0].text, ()) is None and vote("", (route,)) is None
