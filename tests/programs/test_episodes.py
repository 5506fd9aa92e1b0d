import json
from datetime import date
from functools import reduce

import pytest

from godel import BadInput
from godel.service import skills as api
from godel.service.skills import record_file
from godel.store.tables import episodes
from godel.store.tables.episodes import count_episodes, find_episode, like_episodes
from tests.helpers import submit

CALL = {"tool": "find_note", "arguments": {"limit": 3}, "result": 2.5}
EPISODE = {"request": "note the glass", "calls": [CALL | {"id": "a"}], "success": True, "user": 7}
LINE = json.dumps(EPISODE)
DEEP = reduce(lambda inner, _: [inner], range(220), 1)


@pytest.mark.parametrize(
    "content", [f"\ufeff{LINE}\r\n\r\n", json.dumps([EPISODE], indent=2), json.dumps(EPISODE, indent=2)], ids=len
)
def test_a_file_is_recorded_once(empty, tmp_path, content):
    (tmp_path / "file").write_bytes(content.encode())
    assert [record_file(empty, tmp_path / "file").new for _ in range(2)] == [1, 0]
    assert dict(find_episode(empty.db, 1).calls[0]) == CALL


def test_a_request_in_other_case_spacing_or_marks_is_no_new_occasion(empty, tmp_path):
    requests = ["open the usual file", "Open the usual file!", "open,  the usual file.", "open my usual file"]
    (tmp_path / "file").write_text(json.dumps([EPISODE | {"request": request} for request in requests]))
    record_file(empty, tmp_path / "file")
    assert [[find_episode(empty.db, id).request for id in ids] for ids in like_episodes(empty.db)[0].occasions] == [
        [requests[0], requests[3]]
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"request": "x", "calls": []}', "calls"),
        (LINE.replace("arguments", "args"), "has 'args' but no 'arguments'"),
        (LINE.replace("result", "output"), "has 'output' but no 'result'"),
        (LINE.replace("2.5", json.dumps(DEEP)), "limit of 100 levels"),
        (LINE.replace("2.5", "9" * 5000), "digits"),
        (LINE.replace("2.5", '"\\ud800"'), "plain JSON"),
        (LINE[:-9], "not JSON"),
        ("7", "an episode is an object"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_file_with_a_bad_line_is_not_recorded_at_all(empty, tmp_path, line, cause):
    (tmp_path / "file").write_text(f"{LINE}\n{line}\n")
    with pytest.raises(BadInput, match=f"line 2.*{cause}"):
        record_file(empty, tmp_path / "file")
    assert count_episodes(empty.db) == 0


def test_a_file_of_more_than_are_kept_adds_nothing_the_second_time(empty, tmp_path, monkeypatch):
    for module in (episodes, api):
        monkeypatch.setattr(module, "MOST_EPISODES", 2)
    (tmp_path / "file").write_text("\n".join(LINE.replace("glass", thing) for thing in ("tin", "card", "paper")))
    assert [record_file(empty, tmp_path / "file").new for _ in range(2)] == [2, 0]


def test_a_result_is_recorded_as_a_skill_would_get_it(empty):
    api.Skills(empty.home).record("when", [{"tool": "t", "result": (date(2030, 1, 2), float("nan"))}], success=True)
    assert find_episode(empty.db, 1).calls[0].result == ["2030-01-02", None]


@pytest.mark.parametrize("value", [DEEP, float("inf")], ids=["deep", "infinite"])
def test_an_argument_that_could_not_be_read_back_is_refused_before_a_trial(empty, value):
    with pytest.raises(BadInput, match="the argument x must be"):
        submit(empty, "def run(x): pass", arguments={"x": value})
