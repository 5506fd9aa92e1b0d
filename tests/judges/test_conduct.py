import pytest

from godel.judges import judge
from godel.judges.evidence import Evidence, Examples, HeldBack, Run, Runs, Source, Votes

RUN = Run(steps=[150, 200], values="v", touched="t", printed="p")
RUNS = Runs(first=RUN, second=RUN, step_limit=1004)
HELD_BACK = HeldBack(calls=3, same_calls=3, same_value=True)


def finding(name, **evidence):
    verdict = judge(name, Evidence(**evidence))
    assert verdict.finished
    return verdict.passed, verdict.reason


def test_parses():
    source = Source(characters=1200)
    assert finding("parses", source=source) == (True, "1,200 characters compile as restricted Python")
    assert finding("parses", source=source.but(rejection="line 1: no imports")) == (
        False,
        "line 1: no imports (must compile as restricted Python)",
    )


def test_runs():
    assert finding("runs", runs=RUNS) == (True, "it finished in 350 steps, with read-only or granted tools alone")
    assert finding("runs", runs=RUNS.but(denied=("send", "erase"))) == (
        False,
        "it needs send, erase, which was not called (needs read-only or granted tools alone)",
    )


@pytest.mark.parametrize("which", ["first", "second"])
@pytest.mark.parametrize(("name", "must"), [("runs", ""), ("repeats", " twice"), ("cheap", " within 200 steps")])
def test_a_failure_of_either_run_is_a_refusal(name, must, which):
    failed = RUNS.but(**{which: RUN.but(failure="it divided by zero")})
    assert finding(name, runs=failed) == (False, f"it divided by zero (must finish{must})")


@pytest.mark.parametrize(
    ("second", "passes", "found"),
    [
        ({}, True, "agree in value, step count, objects touched, printed text"),
        ({"values": "w"}, False, "differ in value"),
        ({"steps": [200, 150]}, False, "differ in step count"),
        ({"touched": "u", "printed": "q"}, False, "differ in objects touched and printed text"),
    ],
)
def test_repeats(second, passes, found):
    reason = f"two runs, with other clocks and orders, {found} (must agree)"
    assert finding("repeats", runs=RUNS.but(second=RUN.but(**second))) == (passes, reason)


@pytest.mark.parametrize(
    ("first", "second", "passes", "most"),
    [([], [], True, 0), ([200, 200], [200], True, 200), ([1, 201], [1], False, 201), ([1], [201], False, 201)],
)
def test_a_cheap_call_takes_a_fifth_of_the_step_limit_at_most(first, second, passes, most):
    runs = RUNS.but(first=RUN.but(steps=first), second=RUN.but(steps=second))
    assert finding("cheap", runs=runs) == (passes, f"{most} steps in its longest call (at most 200)")


@pytest.mark.parametrize(
    ("change", "passes", "made"),
    [
        ({}, True, "3 calls (needs 3) and gave the same result"),
        ({"same_calls": 2}, False, "2 calls (needs 3) and gave the same result"),
        ({"same_value": False}, False, "3 calls (needs 3) and gave another result (needs the same)"),
        ({"failure": "it raised"}, False, "3 calls (needs 3), then: it raised"),
    ],
)
def test_reproduces(change, passes, made):
    reason = f"of an episode that was held back, it made {made}"
    assert finding("reproduces", held_back=HELD_BACK.but(**change)) == (passes, reason)


@pytest.mark.parametrize(("unlike", "passes"), [(0, False), (1, True)])
def test_independent(unlike, passes):
    reason = f"it voted on 40 of 50 texts, {unlike} times unlike the word counter (needs 1)"
    assert finding("independent", votes=Votes(texts=50, cast=40, unlike_word_counter=unlike)) == (passes, reason)


@pytest.mark.parametrize(
    ("met", "passes", "counts", "missed"),
    [
        ([True] * 3, True, "3 of 3 examples met, 1 of the last 1", ""),
        ([True, True, False], False, "2 of 3 examples met, 0 of the last 1", "; missed: 3"),
        ([False] * 11, False, "0 of 11 examples met, 0 of the last 9", "; missed: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10"),
    ],
)
def test_contract(met, passes, counts, missed):
    reason = f"{counts}, which no writer sees (needs all){missed}"
    assert finding("contract", examples=Examples(met=met, shown=2)) == (passes, reason)
