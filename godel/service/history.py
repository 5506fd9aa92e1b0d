"""`godel ledger` and `godel show`: ledger lines, with ids turned back into what they stand for."""

from typing import Any

from godel.judges.evidence import Evidence
from godel.judges.goals import is_broken
from godel.masking import FORGOTTEN
from godel.message import Message, short
from godel.runtime.route import NO_ROUTE
from godel.store import Store
from godel.store.lines import LedgerLine
from godel.store.tables.examples import training_examples
from godel.store.tables.routes import routes_by_every_id
from godel.store.tables.state import NONE_LABEL
from godel.store.tables.texts import text_of


class BrokenGoal(Message):
    text: str | None
    """None for a curiosity goal."""
    route: str
    went_to: str


class Details(Message):
    fixed: list[str]
    broken: list[str]
    broken_goals: list[BrokenGoal]
    held_texts: list[str]


def public(line: LedgerLine) -> dict[str, Any]:
    """A line as users see it, with variants named as `status` and decisions name them."""
    names = {"variant": short(line.variant), "parent": line.parent and short(line.parent)}
    more = {"retired": list(map(short, line.retired)), "inert_core": line.leaves_core_inert}
    return line.model_dump(mode="json", exclude={"key", "erased"}) | names | more


def details(store: Store, line: LedgerLine) -> Details:
    evidence = Evidence.unpack(store.artefacts.get(line.evidence)) if line.evidence else Evidence()
    names = {id: route.name for id, route in routes_by_every_id(store.db).items()} | {NO_ROUTE: NONE_LABEL}

    def text(id: int) -> str:
        return text_of(store.db, id) or FORGOTTEN

    pairs = evidence.pairs
    changes = list(zip(pairs.text, pairs.right_before, pairs.right_after, strict=True)) if pairs else []
    held = store.artefacts.variant(line.variant).held if line.moves_head else ()
    return Details(
        fixed=[text(id) for id, before, after in changes if after > before],
        broken=[text(id) for id, before, after in changes if after < before],
        broken_goals=[
            BrokenGoal(
                text=None if goal.text is None else text(goal.text),
                route=names.get(goal.route, "(removed)"),
                went_to=names.get(goal.route_after, "(removed)"),
            )
            for goal in (evidence.goals.replays if evidence.goals else [])
            if is_broken(goal)
        ],
        held_texts=[example.text for example in training_examples(store.db, held)],
    )
