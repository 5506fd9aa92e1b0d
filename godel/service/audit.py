"""Drawing audit rows: requests at random from all traffic, repeats included, whatever the router made of them."""

from collections.abc import Sequence
from dataclasses import replace

from godel.parts.decisions import UNKNOWN, Decisions
from godel.parts.workbench import Workbench
from godel.runtime.decide import decide
from godel.runtime.model import Model
from godel.runtime.request import Request
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.service.served import Served
from godel.store.tables.audits import Arrival, Audit, add_audits, latest_audits, next_arrivals

# Most of the traffic may have a label already. Such a draw asks nothing, and counts like any other.
_MOST_DRAWS_WITHOUT_A_QUESTION = 200
_AUDITS_SEARCHED = 5000


def audit_questions(bench: Workbench, model: Model, terms: Terms, count: int) -> list[Audit]:
    """One for each text: those that were drawn earlier and lack a label, then new draws. `terms` are as served."""
    db, drawn = bench.store.db, list[Arrival]()
    wanted = {audit.text_id for audit in latest_audits(db, _AUDITS_SEARCHED) if audit.is_open}
    for arrival in next_arrivals(db, count + _MOST_DRAWS_WITHOUT_A_QUESTION):
        if len(wanted) >= count:
            break
        drawn.append(arrival)
        if not arrival.is_labelled and not arrival.is_skipped:
            wanted.add(arrival.text_id)
    if drawn:
        decided = _decided(bench, model, terms.without_target(), drawn)
        with bench.store.writing():
            add_audits(db, model.variant.digest, decided)
    still_open = {audit.text_id: audit for audit in latest_audits(db, _AUDITS_SEARCHED + count) if audit.is_open}
    return list(still_open.values())[:count]


def _decided(
    bench: Workbench, model: Model, terms: Terms, drawn: Sequence[Arrival]
) -> list[tuple[Arrival, int, bool, float, str]]:
    """With no hindsight: a request that was labelled after it arrived is answered as if it had not been."""
    vectors, untaught = bench.stored_vectors(model.variant.encoders, drawn), replace(terms, taught={})
    assurances = weigh(model, terms, [arrival.text for arrival in drawn], vectors).leaning.assurance.tolist()
    fitted = Decisions.decode(bench.read(model.variant.decisions))
    out_of_fold, place, decided = fitted.answers(terms), {text: at for at, text in enumerate(fitted.text.tolist())}, []
    for arrival, assurance in zip(drawn, assurances, strict=True):
        by_template = terms.templates and terms.templates.read(arrival.text, terms.known, terms.routes).best()
        if arrival.served:
            served, assurance = Served.model_validate_json(arrival.served), 1.0  # The target was applied then.
        elif not arrival.was_known and not by_template and (at := place.get(arrival.text_id)) is not None:
            is_ready = out_of_fold.ready[at] and (fitted.complete is None or fitted.complete[at])
            whole = None if fitted.wholes[at] == UNKNOWN else bool(fitted.wholes[at])
            served = Served(route=int(out_of_fold.route[at]), ready=bool(is_ready), whole=whole, is_out_of_fold=True)
            assurance = 1.0 if fitted.assurance is None else float(fitted.assurance[at])
        else:
            then = terms if arrival.was_known else untaught
            served = Served.of(decide(model, then, [Request(arrival.text)])[0], arrival.text, terms.routes)
            if then.taught_answer(arrival.text) or by_template:
                assurance = 1.0
        decided.append((arrival, served.route, served.ready, assurance, served.model_dump_json()))
    return decided
