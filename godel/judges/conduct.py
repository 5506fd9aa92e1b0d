"""The judges of skills, cores and applications."""

from godel.judges.evidence import Examples, HeldBack, Runs, Source, Votes
from godel.judges.finding import Finding

_CHEAP_SHARE_OF_STEPS = 5


def parses(source: Source) -> Finding:
    if source.rejection:
        return Finding(False, f"{source.rejection} (must compile as restricted Python)")
    return Finding(True, f"{source.characters:,} characters compile as restricted Python")


def runs(runs: Runs) -> Finding:
    if runs.denied:
        tools = ", ".join(runs.denied)
        return Finding(False, f"it needs {tools}, which was not called (needs read-only or granted tools alone)")
    if failure := _failure(runs):
        return Finding(False, f"{failure} (must finish)")
    return Finding(True, f"it finished in {sum(runs.first.steps):,} steps, with read-only or granted tools alone")


def repeats(runs: Runs) -> Finding:
    if failure := _failure(runs):
        return Finding(False, f"{failure} (must finish twice)")
    compared = {"values": "value", "steps": "step count", "touched": "objects touched", "printed": "printed text"}
    differing = [words for part, words in compared.items() if getattr(runs.first, part) != getattr(runs.second, part)]
    found = f"differ in {' and '.join(differing)}" if differing else f"agree in {', '.join(compared.values())}"
    return Finding(not differing, f"two runs, with other clocks and orders, {found} (must agree)")


def cheap(runs: Runs) -> Finding:
    most, allowed = max(runs.first.steps + runs.second.steps, default=0), runs.step_limit // _CHEAP_SHARE_OF_STEPS
    if failure := _failure(runs):
        return Finding(False, f"{failure} (must finish within {allowed:,} steps)")
    return Finding(most <= allowed, f"{most:,} steps in its longest call (at most {allowed:,})")


def reproduces(held_back: HeldBack) -> Finding:
    reason = f"of an episode that was held back, it made {held_back.same_calls} calls (needs {held_back.calls})"
    if held_back.failure:
        return Finding(False, f"{reason}, then: {held_back.failure}")
    result = "the same result" if held_back.same_value else "another result (needs the same)"
    return Finding(held_back.same_calls == held_back.calls and held_back.same_value, f"{reason} and gave {result}")


def independent(votes: Votes) -> Finding:
    return Finding(
        votes.unlike_word_counter > 0,
        f"it voted on {votes.cast:,} of {votes.texts:,} texts, "
        f"{votes.unlike_word_counter:,} times unlike the word counter (needs 1)",
    )


def contract(examples: Examples) -> Finding:
    met, kept = examples.met, examples.met[examples.shown :]
    reason = f"{sum(met)} of {len(met)} examples met, {sum(kept)} of the last {len(kept)}, which no writer sees"
    missed = [str(number) for number, is_met in enumerate(met, 1) if not is_met]
    return Finding(not missed, f"{reason} (needs all)" + (f"; missed: {', '.join(missed[:10])}" if missed else ""))


def _failure(runs: Runs) -> str | None:
    return runs.first.failure or runs.second.failure
