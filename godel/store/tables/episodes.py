"""Episodes: a request, the tool calls that served it, their results, and whether it went well."""

import json
import re
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic import Field, JsonValue

from godel.errors import BadInput
from godel.masking import FORGOTTEN, MASK, Censor
from godel.message import Message
from godel.store.tables import LISTED
from godel.store.tables.texts import erase_unless_labelled, forgotten, stored_request
from godel.texts import check_text, fingerprint, text_key

MOST_EPISODES = 5_000
MAX_EPISODE_BYTES = 10**6
_SECONDS_OF_AN_OCCASION = 3600
_MASKED_SUCCESS = 2
"""It went well, but a skill would need, or give away, a value that is masked."""


class Call(Message):
    tool: str = Field(min_length=1, max_length=200)
    arguments: dict[str, JsonValue] = {}
    result: JsonValue = None

    @property
    def key(self) -> str:
        """Equal for the same tool with the same arguments."""
        return canonical([self.tool, self.arguments])


class Episode(Message):
    request: str
    calls: tuple[Call, ...] = Field(min_length=1, max_length=100)
    success: bool

    def masked_calls(self, censor: Censor) -> tuple[Call, ...]:
        mask = censor.mask_json
        return tuple(call.but(arguments=mask(call.arguments), result=mask(call.result)) for call in self.calls)


class LikeEpisodes(NamedTuple):
    """Successful episodes with the same tools and argument names."""

    shape: str
    tools: list[str]
    occasions: list[list[int]]
    """One episode of each, oldest first. Those with the same arguments are together."""
    skill: str | None
    """The name under which they were last compiled."""


def canonical(value: object) -> str:
    """Equal for equal JSON values. Unlike `==`, it tells true from 1."""
    return json.dumps(value, sort_keys=True)


def record_episode(
    db: sqlite3.Connection, episode: Episode, *, time: int | None = None, unless_known: bool = False
) -> bool:
    """Returns whether it was stored. Past `MOST_EPISODES`, the oldest are erased."""
    row = _row(episode)
    size = len(row["calls"].encode())
    if size > MAX_EPISODE_BYTES:
        raise BadInput(
            f"an episode's calls have {size:,} bytes and the limit is {MAX_EPISODE_BYTES:,}; cut its results"
        )
    check_text(episode.request)
    if any(map(forgotten(db), (episode.request, row["calls"]))):
        return False
    text = stored_request(db, episode.request)
    known = "SELECT 1 FROM episodes WHERE text = ? AND success = ? AND calls = ?"
    if unless_known and db.execute(known, (text, row["success"], row["calls"])).fetchone():
        return False
    (last,) = db.execute(
        "INSERT INTO episodes (text, success, shape, variety, tools, calls, time) "
        "VALUES (:text, :success, :shape, :variety, :tools, :calls, :time) RETURNING id",
        row | {"text": text, "time": time},
    ).fetchone()
    oldest = db.execute("DELETE FROM episodes WHERE id <= ? RETURNING text", (last - MOST_EPISODES,)).fetchall()
    erase_unless_labelled(db, (text for (text,) in oldest), keep_traffic=True)
    return True


def _row(episode: Episode) -> dict[str, Any]:
    calls = episode.calls
    used = canonical([calls[-1].result, *(call.arguments for call in calls)])
    return {
        "success": episode.success and (_MASKED_SUCCESS if MASK in used or FORGOTTEN in used else 1),
        "shape": fingerprint(canonical([[call.tool, sorted(call.arguments)] for call in calls])),
        "variety": fingerprint(canonical([call.key for call in calls])),
        "tools": canonical([call.tool for call in calls]),
        "calls": json.dumps([dict(call) for call in calls], allow_nan=False, ensure_ascii=False),
    }


def censor_episodes(db: sqlite3.Connection, censor: Censor) -> list[str]:
    """Their arguments and results. Returns the calls of those that changed, as they were stored."""
    update = "UPDATE episodes SET success = :success, shape = :shape, variety = :variety, calls = :calls WHERE id = :id"
    changed = []
    for (id,) in db.execute("SELECT id FROM episodes").fetchall():
        episode = find_episode(db, id)
        if (calls := episode.masked_calls(censor)) != episode.calls:
            db.execute(update, _row(episode.but(calls=calls)) | {"id": id})
            changed.append(_row(episode)["calls"])
    return changed


def episodes_of(db: sqlite3.Connection, texts: Iterable[int]) -> set[int]:
    return {id for (id,) in db.execute(f"SELECT id FROM episodes WHERE text IN {LISTED}", (json.dumps(list(texts)),))}


def names_in_calls(db: sqlite3.Connection) -> set[str]:
    """Of tools and their arguments."""
    kinds = db.execute("SELECT min(id) FROM episodes GROUP BY shape").fetchall()
    return {name for (id,) in kinds for call in find_episode(db, id).calls for name in (call.tool, *call.arguments)}


def find_episode(db: sqlite3.Connection, id: int) -> Episode:
    query = "SELECT t.text, calls, success FROM episodes e JOIN texts t ON t.id = e.text WHERE e.id = ?"
    for request, calls, success in db.execute(query, (id,)):
        return Episode(request=request, calls=json.loads(calls), success=bool(success))
    raise BadInput(f"episode {id} was erased; the next night compiles a skill from those that are left")


def episode_shape(db: sqlite3.Connection, id: int) -> str:
    return str(db.execute("SELECT shape FROM episodes WHERE id = ?", (id,)).fetchone()[0])


def last_result(db: sqlite3.Connection, tool: str) -> JsonValue:
    """Of the latest successful episode that called the tool. None if there is none."""
    query = "SELECT id FROM episodes WHERE success AND ? IN (SELECT value FROM json_each(tools)) ORDER BY id DESC"
    for (id,) in db.execute(query, (tool,)):
        return next(call.result for call in find_episode(db, id).calls if call.tool == tool)
    return None


def like_episodes(db: sqlite3.Connection) -> list[LikeEpisodes]:
    """The commonest first. An episode that repeats the request or the calls of one just before is no new occasion."""
    kinds: dict[str, tuple[str, dict[str, list[int]]]] = {}
    last: dict[tuple[str, str], int | None] = {}
    rows = db.execute(
        "SELECT e.id, e.shape, tools, variety, t.text, e.time FROM episodes e JOIN texts t ON t.id = e.text "
        "WHERE success = 1 ORDER BY e.id"
    )
    for id, shape, tools, variety, request, time in rows:
        text = _wording(request)
        # Where the time is not known, only another request tells of another occasion.
        marks = [(shape, text)] if time is None else [(shape, text), (shape, variety)]
        if not any(mark in last and (time or 0) - (last[mark] or 0) < _SECONDS_OF_AN_OCCASION for mark in marks):
            last |= dict.fromkeys(marks, time)
            kinds.setdefault(shape, (tools, {}))[1].setdefault(variety, []).append(id)
    names = dict(db.execute("SELECT shape, name FROM drafts JOIN episodes ON id = episode ORDER BY line"))
    found = [LikeEpisodes(k, json.loads(tools), list(ids.values()), names.get(k)) for k, (tools, ids) in kinds.items()]
    return sorted(found, key=lambda like: -sum(map(len, like.occasions)))


def _wording(request: str) -> str:
    """Equal for requests that differ only in case, spacing and marks."""
    return re.sub(r"[\W_]+", "", text_key(request)) or request


def count_episodes(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM episodes").fetchone()[0])


def has_successful_episode(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM episodes WHERE success = 1").fetchone() is not None
