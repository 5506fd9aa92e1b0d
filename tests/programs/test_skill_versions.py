"""What becomes of a skill and its route as versions come and go."""

import pytest

from godel import BadInput, Router
from godel.axes import AXES
from godel.axes.turn import Proposal
from godel.night.rotation import turn_for
from godel.service import edit, erasure, submissions
from godel.service.status import status
from godel.service.verify import verify
from godel.trials.adopter import Adopter
from tests.helpers import all_turns, crew_for, godel_json, one_turn, submit

NAME = "run_read_note"


def record_readings(skills, *notes):
    for note in notes:
        skills.record(f"open the {note} note", [{"tool": "read_note", "arguments": {"name": note}}], success=True)


def record_additions(skills, *lines):
    for line in lines:
        call = {"tool": "add_to_note", "arguments": {"name": "bins.txt", "line": line}}
        skills.record(f"note down {line}", [call], success=True)


def route(store, name):
    return next((found for found in edit.list_routes(store) if found.name == name), None)


def test_another_version_leaves_the_route_as_the_user_made_it(skills, store):
    record_readings(skills, "bins", "wifi", "boiler")
    one_turn(store, "skill")
    edit.describe_route(store, NAME, "Mine.")
    edit.declare_read_only(store, [NAME], False)
    edit.rename_route(store, NAME, "notes")
    record_readings(skills, "car", "roof", "dog")
    assert one_turn(store, "skill").outcome == "adopted"
    assert route(store, "notes") == edit.RouteInfo(name="notes", examples=6, read_only=False, description="Mine.")
    assert skills.run("notes", name="bins.txt") == "The bins go out on Tuesday."
    edit.remove_route(store, "notes")
    Adopter(store).rollback()
    assert len(skills.adopted()) == 1 and not route(store, NAME) and not route(store, "notes")


def test_one_that_was_rolled_back_does_not_return_under_another_name(skills, store):
    record_readings(skills, "bins", "wifi", "boiler")
    one_turn(store, "skill")
    edit.teach(store, "open the bins note", NAME)
    Adopter(store).rollback()
    assert route(store, NAME).examples == 1 and "rolled back" in status(store).axes["skill"]


def test_a_persons_version_ends_the_compiled_ones_and_replaces_its_own_description(skills, store):
    record_readings(skills, "bins", "wifi", "boiler")
    one_turn(store, "skill")
    for description in ("Read a noet.", "Read a note."):
        submit(store, f"def run():\n    {description!r}\n", name=NAME)
    assert (route(store, NAME).description, route(store, NAME).examples) == ("Read a note.", 4)
    with pytest.raises(BadInput, match="adopted already"):
        submit(store, "def run():\n    'Read a note.'\n", name=NAME)
    record_readings(skills, "car", "roof", "dog")
    assert all_turns(store, "skill") == []


def test_a_newer_version_waits_for_its_own_grant_and_is_compiled_again_if_an_episode_goes(skills, store):
    def listed():
        return [(info.id, info.state, info.approve) for info in submissions.list_programs(store)]

    record_additions(skills, "glass", "foil", "cloth")
    submissions.approve(store, str(one_turn(store, "skill").number), ["add_to_note"])
    record_additions(skills, "paper", "cork", "tins")
    one_turn(store, "skill")
    assert listed() == [(3, "adopted", None), (4, "refused", "godel approve 4 --allow add_to_note")]
    erasure.forget(store, "note down tins")
    assert listed() == [(3, "adopted", None)]
    record_additions(skills, "card")
    assert submissions.approve(store, str(one_turn(store, "skill").number), ["add_to_note"]).outcome == "adopted"


def test_a_route_of_the_users_is_not_read_only_once_a_skill_that_writes_serves_it(skills, store):
    edit.declare_read_only(store, ["timer"], True)
    submit(store, "def run(): call('add_to_note', name='bins.txt', line='x')", name="timer")
    submissions.approve(store, "timer", ["add_to_note"])
    assert not route(store, "timer").read_only


def test_a_removed_skill_stays_away_until_the_removal_is_rolled_back(skills, store, router):
    record_readings(skills, "bins", "wifi", "boiler")
    one_turn(store, "skill")
    submit(store, "def run(): return 1", name="later")
    assert godel_json(store.home, "skill", "remove", NAME)[0]["outcome"] == "removed"
    assert [skill.name for skill in skills.adopted()] == ["later"] and not route(store, NAME)
    assert {info.name: info.state for info in submissions.list_programs(store)}[NAME] == "removed"
    with pytest.raises(BadInput, match="removed already"):
        submissions.remove(store, NAME, "skill")
    erasure.forget(store, "open the bins note")
    record_readings(skills, "car", "roof", "dog", "loft")
    assert all_turns(store, "skill") == [] and verify(store).ok


def test_a_rollback_undoes_a_removal_and_versions_come_again(skills, store):
    record_readings(skills, "bins", "wifi", "boiler")
    one_turn(store, "skill")
    submissions.remove(store, NAME, "skill")
    Adopter(store).rollback()
    assert route(store, NAME).examples == 3 and status(store).programs[0].state == "adopted"
    record_readings(skills, "car", "roof", "dog")
    assert crew_for(store).plan(None).axes["skill"] == "1 to try" and verify(store).ok


def test_a_removed_draft_no_longer_asks_for_approval(skills, store):
    record_additions(skills, "glass", "foil", "cloth")
    one_turn(store, "skill")
    submissions.remove(store, "run_add_to_note", "skill")
    record_additions(skills, "paper", "cork", "tins")
    assert all_turns(store, "skill") == [] and not status(store).programs


def test_a_skill_from_one_episode_or_without_its_function_is_not_offered(skills, store):
    def routed():
        with Router(store.home) as router:
            router.teach("my note", NAME)
            return router.route("my note").route

    record_readings(skills, "bins")
    old = Proposal(name=NAME, recipe=store.in_force().recipe, episodes=(1,))
    assert crew_for(store).take(turn_for(store, AXES["skill"], old, "as 0.1 did", store.in_force())).moves_head
    assert routed() is None and "one episode" in status(store).programs[0].not_offered
    record_readings(skills, "wifi", "boiler")
    one_turn(store, "skill")
    assert routed() == NAME
    (store.home / "tools.py").unlink()
    assert routed() is None and "tools.py, which is not there" in status(store).programs[0].not_offered
