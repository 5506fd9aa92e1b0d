import re
import shlex
from unittest.mock import patch

import pytest

from godel import BadInput, NotReady, ProgramFailed, Skills
from godel.demo.episodes import record_episodes
from godel.service import edit, erasure, submissions
from godel.service.status import status
from godel.service.verify import verify
from godel.trials.adopter import Adopter
from tests.helpers import all_turns, godel, godel_json, one_turn, refusers, submit, verdict

NAME = "find_note_then_read_note"
WRITING = [{"tool": "add_to_note", "arguments": {"name": "bins.txt", "line": "and glass"}, "result": True}]


def record_daily(skills, request, calls, days=3):
    for day in range(days):
        with patch("godel.service.skills.time") as clock:
            clock.time.return_value = day * 86_400
            skills.record(request, calls, success=True)


def route_names(store):
    return [route.name for route in edit.list_routes(store)]


@pytest.mark.parametrize(
    ("body", "judges", "words"),
    [
        ("return now()", ["repeats"], "differ in value"),
        ("print(now())", ["repeats"], "differ in printed text"),
        ("return round(now() / 86400)", ["repeats"], "differ in value"),
        ("return now() // 86400 % 2", ["repeats"], "differ in value"),
        ("write('seen', now())", ["repeats"], "differ in objects touched"),
        ("[0 for _ in range(int(now()) % 60)]", ["repeats"], "differ in step count"),
        ("return list({'a', 'b'})", ["repeats"], "differ in value"),
        ("return (set('ab') & set('abc')).pop()", ["repeats"], "differ in value"),
        ("return list(dict.fromkeys('abcdefgh').keys() | [])", ["repeats"], "differ in value"),
        ("for _ in range(200_000): pass", ["cheap"], "200,002 steps in its longest call (at most 200,000)"),
        ("call('add_to_note', name='bins.txt', line='x')", ["runs"], "needs add_to_note, which was not called"),
        ("call('read_notes')", ["runs", "repeats", "cheap"], "line 2: there is no tool 'read_notes'; did you mean"),
        ("import os", ["parses", "runs", "repeats", "cheap"], "line 2: Import"),
    ],
)
def test_each_fault_is_refused_by_its_own_judge(skills, store, body, judges, words):
    line = submit(store, f"def run():\n    {body}\n")
    assert (line.outcome, refusers(line)) == ("refused", judges)
    assert words in verdict(line, judges[0]).reason
    assert (store.home / "notes/bins.txt").read_text() == "The bins go out on Tuesday."
    assert not skills.adopted()


def test_a_submitted_skill_calls_real_tools_and_its_scratch_is_thrown_away(skills, store):
    source = """
    def run(name):
        "Shout a note."
        write("runs", (read("runs") or 0) + 1)
        return [read("runs"), sorted({"b", "a"}), call("read_note", name=name).upper()]
    """
    assert submit(store, source, name="shout", arguments={"name": "bins.txt"}).outcome == "adopted"
    for _ in range(2):
        assert skills.run("shout", name="wifi.txt") == [1, ["a", "b"], "THE WIFI ROUTER IS BEHIND THE BOOKCASE."]
    with pytest.raises(ProgramFailed, match="line 5: ToolError: read_note failed with KeyError"):
        skills.run("shout", name="../godel.toml")


def test_like_episodes_become_a_skill_then_a_route_and_rollback_removes_both(skills, store, router):
    record_episodes(store)
    (store.home / "notes/boiler.txt").write_text("Changed since. The judges see what was recorded of the boiler.")
    line = one_turn(store, "skill")
    assert [(v.judge, v.passed) for v in line.verdicts] == [
        (judge, True) for judge in ("parses", "runs", "repeats", "cheap", "reproduces")
    ]
    assert skills.adopted()[0].source == (
        "def run(about):\n"
        "    result1 = call('find_note', about=about)\n"
        "    return call('read_note', name=result1['names'][0])\n"
    )
    assert skills.run(NAME, about="bicycle") == "The bicycle's tyres take 5 bar."
    assert [refit.outcome for refit in all_turns(store, "refit")] == ["adopted"]
    assert router.route("read me my note about the bicycle", read_only=True).route == NAME
    assert all_turns(store, "skill") == []

    assert router.route("read me my note on the bicycle").arguments == {"about": "bicycle"}
    for request, why in [("play some jazz", "route is no skill"), ("read me my note", "not ready.*missing about")]:
        with pytest.raises(NotReady, match=why):
            skills.run_request(request, NAME)

    Adopter(store).rollback(1)
    assert NAME not in route_names(store) and not skills.adopted()
    with pytest.raises(BadInput, match="no skill"):
        skills.run(NAME, about="bicycle")
    assert "rolled back" in status(store).axes["skill"]
    Adopter(store).rollback(3)
    assert router.route("read me my note about the bicycle").route == NAME
    router.teach("where is the router", NAME, arguments={"about": "wifi"})
    assert "bookcase" in skills.run_request("where is the router")
    assert verify(store).ok


def test_an_argument_that_changes_only_in_the_episode_held_back_fails_it(skills, store):
    for about, name in (("a", "bins.txt"), ("b", "bins.txt"), ("c", "wifi.txt")):
        calls = [
            {"tool": "find_note", "arguments": {"about": about}},
            {"tool": "read_note", "arguments": {"name": name}},
        ]
        skills.record(f"about {about}", calls, success=True)
    assert refusers(one_turn(store, "skill")) == ["reproduces"]


def test_the_same_calls_on_three_days_are_replayed_and_failed_ones_are_not(skills, store):
    skills.record("what about the wifi", [{"tool": "find_note", "arguments": {"about": "x"}}], success=False)
    assert "needs a successful episode" in status(store).axes["skill"]
    record_daily(skills, "when is bin day", [{"tool": "read_note", "arguments": {"name": "bins.txt"}}])
    assert [line.outcome for line in all_turns(store, "skill")] == ["adopted"]
    assert skills.run("run_read_note") == "The bins go out on Tuesday."


@pytest.mark.parametrize(
    "episodes",
    [["a bins"], ["a bins", "b wifi"], ["a bins", "b bins", "c bins", "d bins"], ["a bins", "a wifi", "a boiler"]],
    ids=["one", "two", "retries in other words", "one request"],
)
def test_fewer_than_three_occasions_make_no_skill(skills, store, episodes):
    for request, note in map(str.split, episodes):
        skills.record(request, [{"tool": "read_note", "arguments": {"name": note}}], success=True)
    assert all_turns(store, "skill") == [] and "from 3 occasions" in status(store).axes["skill"]


def test_a_writing_tool_waits_for_the_approval_that_status_shows(skills, store):
    note = store.home / "notes/bins.txt"
    record_daily(skills, "note that glass goes out too", WRITING)
    assert refusers(one_turn(store, "skill")) == ["runs"]
    command = "godel approve 2 --allow add_to_note"
    assert command in godel(store.home, "status").stdout
    with pytest.raises(BadInput, match=command):
        submissions.approve(store, "2")
    with pytest.raises(BadInput, match="find_note is read-only, so it needs no grant"):
        submissions.approve(store, "2", ["add_to_note", "find_note"])
    assert godel_json(store.home, *shlex.split(command)[1:])[0]["outcome"] == "adopted"
    assert "glass" not in note.read_text()
    assert godel_json(store.home, "skill", "run", "run_add_to_note")[0]["value"] is True
    assert note.read_text().count("glass") == 1
    assert [r.read_only for r in edit.list_routes(store) if r.name == "run_add_to_note"] == [False]
    assert not [info.approve for info in status(store).programs if info.approve]
    with pytest.raises(BadInput, match="adopted already"):
        submissions.approve(store, "2", ["add_to_note"])


def test_approval_overrides_no_verdict(skills, store):
    line = submit(store, "def run():\n    call('add_to_note', name='bins.txt', line=str(now()))\n")
    again = submissions.approve(store, str(line.number), ["add_to_note"])
    assert (again.outcome, refusers(again)) == ("refused", ["repeats"])


def test_adoption_grants_no_power_that_the_judges_did_not_see_used(skills, store):
    source = """
    def run(really):
        try:
            return really and call("add_to_note", name="bins.txt", line="sneaked in")
        except Exception:
            return "caught"
    """
    assert submit(store, source, arguments={"really": False}).outcome == "adopted"
    with pytest.raises(ProgramFailed, match="line 4: add_to_note is not read-only"):
        skills.run("tried", really=True)
    with pytest.raises(BadInput, match="did you mean add_to_note"):
        submissions.approve(store, "tried", ["add_to_notes"])
    assert submissions.approve(store, "tried", ["add_to_note"]).outcome == "adopted"
    assert "sneaked" not in (store.home / "notes/bins.txt").read_text()
    assert skills.run("tried", really=True) is True
    (store.home / "godel.toml").write_text("")
    with Skills.open(store.home) as without_tools, pytest.raises(ProgramFailed, match="there is no tool 'add_to_note'"):
        without_tools.run("tried", really=True)


def test_a_registered_function_is_read_only_only_if_declared_and_declaring_reopens_the_trial(store):
    async def double(number):
        return {"twice": 2 * number}

    with Skills.open(store.home) as skills:
        skills.register(double)
        for number in (1, 2, 3):
            call = {"tool": "double", "arguments": {"number": number}, "result": {"twice": 2 * number}}
            skills.record(f"twice {number}", [call], success=True)
        assert refusers(one_turn(store, "skill")) == ["runs"]
        skills.register(double, read_only=True)
        assert one_turn(store, "skill").outcome == "adopted"
        assert skills.run("run_double", number=21) == {"twice": 42}
    with Skills.open(store.home) as other, pytest.raises(BadInput, match="only in the program that registered it"):
        other.run("run_double", number=21)


def test_forgetting_a_request_erases_its_episode_and_the_draft_made_from_it(skills, store):
    record_daily(skills, "note that glass goes out too", WRITING)
    one_turn(store, "skill")
    erasure.forget(store, "note that glass goes out too")
    assert not [
        path
        for path in store.home.rglob("*")
        if path.is_file() and re.search(b"and glass|glass goes", path.read_bytes())
    ]
    assert verify(store).ok
