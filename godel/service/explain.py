"""`godel explain`: why a request gets its decision, and what would change it. Nothing is stored."""

import shlex
import sqlite3
from collections.abc import Collection, Sequence
from contextlib import closing
from datetime import datetime
from typing import Literal

import numpy as np

from godel.arrays import Array
from godel.cpus import available_cpus
from godel.message import Message
from godel.parts.decisions import Decisions
from godel.parts.runner import ThreadRunner
from godel.parts.workbench import Workbench
from godel.runtime.arguments.draft import Draft
from godel.runtime.arguments.known.lists import list_name_for
from godel.runtime.calibration import CONFIDENT_FROM
from godel.runtime.cautions import EFFECTS, Caution
from godel.runtime.considered import Considered
from godel.runtime.decide import consider
from godel.runtime.decision import Alternative, Decision
from godel.runtime.model import Model
from godel.runtime.phrasing.vouching import courtesies
from godel.runtime.route import NO_ROUTE
from godel.runtime.several import MAY_ASK_FOR_MORE
from godel.runtime.stages.leftovers import ANOTHER_ACTION
from godel.runtime.symbols import is_wordless
from godel.runtime.terms import Terms
from godel.runtime.weigh import Weighed, weigh
from godel.sandbox.cues import words
from godel.service.follow_ups import After
from godel.service.guesses import marked
from godel.service.offers import offered
from godel.service.requests import Values, one_request
from godel.service.terms import served_terms
from godel.service.view import View
from godel.settings import load_settings
from godel.store import Store
from godel.store.tables.examples import training_examples
from godel.store.tables.state import NONE_LABEL
from godel.texts import tidy

_NEAREST_SHOWN, _ROUTES_SEARCHED, _ROUTES_OF_AN_OPINION = 5, 10, 3

DecidedBy = Literal[
    "taught",
    "offer",
    "reading",
    "none examples",
    "threshold",
    "caution",
    "target precision",
    "confidence",
    "template",
    "answer",
    "several",
    "arguments",
    "missing",
]


class Neighbour(Message):
    text: str
    route: str | None
    similarity: float


class Explanation(Message):
    decision: Decision
    decided_by: DecidedBy
    why: str
    score: float
    threshold: float
    """A request gets a route if its score, the rule's probability times its nearness, reaches this."""
    marked: str | None
    """The text with the arguments that were found, in Rasa's marks."""
    flaws: list[str]
    """What is wrong with its call."""
    opinions: dict[str, list[Alternative]]
    nearest: list[Neighbour]
    commands: list[str]
    """Each would change the answer."""


def explain(
    store: Store, text: str, values: Values | None = None, after: After | None = None, now: datetime | str | None = None
) -> Explanation:
    request = one_request(text, values, after, now)
    with store.reading():
        variant, settings = store.in_force(), load_settings(store.home)
        terms = offered(store, settings.tools, served_terms(store, settings)).terms
    with closing(Model(variant, store.artefacts.get)) as model:
        text, vectors = tidy(text), model.encode([tidy(text)])
        (decision,), weighed = View(model, terms).decide([request], False, 1), weigh(model, terms, [text], vectors)
        (considered,) = consider(model, terms, [request])
        draft = considered.draft if decision.route else None
        drafts = [draft, *(part.draft for part in considered.parts)]
        batch = model.council.batch([text], {"encoder": vectors}, weighed.on_offer != NO_ROUTE)
        opinions = {
            name: _leaders(terms, weighed.on_offer, one[0]) for name, one in model.council.opinions(batch).items()
        }
        score, threshold = float(weighed.signals.scope[0]), float(model.calibration.threshold[0])
        decided_by, why = (
            _why_of_several(considered)
            or _why_of_the_call(decision, draft, terms)
            or _why(decision, weighed, terms, text, f"its score, {score:.2f}, {{}} the threshold, {threshold:.2f}")
        )
        return Explanation(
            decision=decision,
            decided_by=decided_by,
            why=why,
            score=round(score, 4),
            threshold=round(threshold, 4),
            marked=marked(draft) if draft and draft.marks else None,
            flaws=[flaw for one in drafts if one for flaw in one.flaws],
            opinions=dict(sorted(opinions.items())),
            nearest=_nearest(store, model, terms, vectors[0], {NO_ROUTE, *weighed.ranking(_ROUTES_SEARCHED)[0]}),
            commands=_mending(decision, draft, decided_by) or _commands(text, decision, decided_by),
        )


def _why_of_several(one: Considered) -> tuple[DecidedBy, str] | None:
    if one.draft and MAY_ASK_FOR_MORE in one.draft.flaws:
        return "several", f"{MAY_ASK_FOR_MORE}, of which {one.decision.route} would be only a part"
    calls = [f'"{part.draft.text}" ({part.decision.reason or "ready"})' for part in one.parts if part.draft]
    is_lost = not one.decision.ready and all(part.decision.ready for part in one.parts)
    rest = ", and more of it may be lost" * is_lost
    return ("several", f"it comes to {len(calls)} calls, {' and '.join(calls)}{rest}") if calls else None


def _why_of_the_call(decision: Decision, draft: Draft | None, terms: Terms) -> tuple[DecidedBy, str] | None:
    """None if the choice of a route is all that there is to tell."""
    if not draft:
        return None
    if decision.reason == "missing":
        return "missing", f"{decision.route} requires {' and '.join(decision.missing)}, which it does not give"
    if draft.settled and draft.flaws and not draft.taught:
        return "template", f"it is near a template of {decision.route}, but may mean something else"
    if decision.confident and not decision.ready:
        doubt = "its call has a flaw" if draft.flaws else "the router is not sure enough of its arguments"
        return "arguments", f"its route is sure, but {doubt}"
    if draft.asked:
        doubt = "" if decision.ready else ", but more than that was wrong with the earlier call"
        return "answer", f"it is read as the answer to the missing {' and '.join(draft.asked)}{doubt}"
    if draft.settled and terms.taught_answer(draft.text) is None:
        return "template", f"it matches a template of {decision.route}"
    return None


def _why(decision: Decision, weighed: Weighed, terms: Terms, text: str, scored: str) -> tuple[DecidedBy, str]:
    """In the order in which `decide` comes to them."""
    answers, sure = weighed.answers, f"its confidence, {decision.confidence:.0%},"
    if terms.taught_answer(text) is not None:
        return "taught", "you taught or pinned this very text"
    if decision.best is None:
        return "offer", "no route that the router has learned is on offer"
    effect = EFFECTS.get(Caution(answers.caution[0]))
    if effect and not effect.spares_read_only:
        return "reading", effect.why
    if not weighed.signals.fits[0] and not is_wordless(text):
        return "none examples", f"it is more like the examples of no route than those of {decision.best}"
    if not answers.in_scope[0]:
        return "threshold", scored.format("is under")
    if effect and (decision.route or effect.reason != "unsure"):
        return "caution", f"{effect.why}, and {decision.best} is not read-only"
    if decision.route is None:
        return (
            "target precision",
            f"{sure} is too low for the target_precision of {terms.target_precision} in godel.toml",
        )
    if weighed.signals.agreed[0] >= 0:
        sureness = f"the opinions {'agree' if decision.confident else 'do not all agree'}"
    else:
        sureness = f"{sure} {'reaches' if decision.confident else 'is under'} {CONFIDENT_FROM:.0%}"
    return "confidence", f"{scored.format('reaches')}, {'and' if decision.confident else 'but'} {sureness}"


def _leaders(terms: Terms, on_offer: Array, opinion: Array) -> list[Alternative]:
    columns = [column for column in np.argsort(-opinion, kind="stable").tolist() if on_offer[column]]
    return [
        Alternative(route=terms.routes[on_offer[column]].name, probability=round(float(np.exp(opinion[column])), 4))
        for column in columns[:_ROUTES_OF_AN_OPINION]
    ]


def _nearest(store: Store, model: Model, terms: Terms, vector: Array, routes: Collection[int]) -> list[Neighbour]:
    """Of the examples that it was fitted on."""
    fitted = Decisions.decode(store.artefacts.get(model.variant.decisions))
    examples = training_examples(store.db, fitted.example[np.isin(fitted.labels(terms), list(routes))].tolist())
    if not examples:
        return []
    try:
        vectors = Workbench(store, ThreadRunner(available_cpus())).stored_vectors(model.variant.encoders, examples)
    except (sqlite3.OperationalError, OSError):  # A read-only workspace has no cache.
        vectors = model.encode([example.text for example in examples], available_cpus())
    similarity = vectors @ vector
    return [
        Neighbour(
            text=examples[at].text,
            route=terms.routes[examples[at].route].name if examples[at].route else None,
            similarity=round(float(similarity[at]), 4),
        )
        for at in np.argsort(-similarity, kind="stable")[:_NEAREST_SHOWN].tolist()
    ]


def _mending(decision: Decision, draft: Draft | None, decided_by: DecidedBy) -> list[str]:
    """For a call that its arguments hold back. No command teaches a flawed call, which would make it ready,
    unless only its verb is new."""
    if not draft or decided_by not in ("arguments", "missing"):
        return []
    route, commands = draft.route.name, []
    if decided_by == "missing":
        after = decision.model_dump_json(include={"route", "missing", "arguments"})
        return [
            _command("route", "--after", after, "ANSWER"),
            _command("routes optional", words=(route, *decision.missing)),
        ]
    if (mended := _without_stray_marks(draft)) != draft:
        return _teaching(mended)
    for name in dict.fromkeys(mark.name for mark in draft.marks if mark.name not in draft.arguments):
        listed = list_name_for(draft.known, name)
        is_listed = listed in draft.known and draft.known[listed].closed
        commands += [
            _command("values set" if is_listed else "routes schema", words=(listed if is_listed else route, "FILE"))
        ]
    if draft.flaws:
        commands += _teaching(draft) if all(f" may be {ANOTHER_ACTION} " in flaw for flaw in draft.flaws) else []
        return [*dict.fromkeys(commands), _command("teach", "--none", words=(draft.text,))]
    return _teaching(draft)


def _without_stray_marks(draft: Draft) -> Draft:
    """If all that is wrong is that a greeting or the like was taken for a value."""
    stray = {one: draft.text[one.start : one.end] for one in draft.marks}
    stray = {one: letters for one, letters in stray.items() if courtesies().are_all(words(letters))}
    flaws = [flaw for flaw in draft.flaws if not any(f'"{letters}"' in flaw for letters in stray.values())]
    is_mended = draft.flaws and not flaws
    return draft._replace(marks=tuple(one for one in draft.marks if one not in stray), flaws=()) if is_mended else draft


def _teaching(draft: Draft) -> list[str]:
    with_marks = marked(draft)
    return [] if with_marks is None else [_command("teach", "--marks", words=(with_marks, draft.route.name))]


def _command(name: str, *options: str, words: Sequence[str] = ()) -> str:
    """After `--`, a word that begins with a dash is no option."""
    return shlex.join(["godel", *name.split(), *options, *["--"] * any(one.startswith("-") for one in words), *words])


def _commands(text: str, decision: Decision, decided_by: DecidedBy) -> list[str]:
    def teach(route: str) -> str:
        if route == NONE_LABEL:
            return _command("teach", "--none", words=(text,))
        return _command("teach", words=(text, route))

    if not text or len(decision.calls) > 1:
        return []
    rival = decision.alternatives[0].route if decision.alternatives else "ROUTE"
    commands = [teach(decision.best if decision.best and not decision.confident else rival)]
    commands += [teach(NONE_LABEL)] if decision.route else []
    if decided_by == "caution" and decision.best:
        commands.append(_command("routes read-only", words=(decision.best,)))
    return commands
