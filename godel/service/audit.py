"""Drawing audit rows: requests at random from all traffic, repeats included, whatever the router made of them."""

from collections.abc import Sequence

from godel.parts.decisions import Decisions
from godel.parts.workbench import Workbench
from godel.runtime.model import Model
from godel.runtime.terms import Terms
from godel.runtime.weigh import weigh
from godel.store.tables.audits import Arrival, Audit, add_audits, latest_audits, next_arrivals
from godel.store.tables.examples import exact_answers

# Most of the traffic may have a label already. Such a draw asks nothing, and counts like any other.
_MOST_DRAWS_WITHOUT_A_QUESTION = 200
_AUDITS_SEARCHED = 5000


def audit_questions(bench: Workbench, model: Model, terms: Terms, count: int) -> list[Audit]:
    """One for each text: those that were drawn earlier and still lack a label, then new draws."""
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
) -> list[tuple[Arrival, int, bool, float]]:
    """With no hindsight: a request that was labelled after it arrived is answered as if it had not been."""
    vectors = bench.stored_vectors(model.variant.encoders, drawn)
    weighed = weigh(model, terms, [arrival.text for arrival in drawn], vectors)
    fitted = Decisions.decode(bench.read(model.variant.decisions))
    out_of_fold, place = fitted.answers(terms), {text: at for at, text in enumerate(fitted.text.tolist())}
    exact, decided = exact_answers(bench.store.db, (arrival.text_id for arrival in drawn)), []
    for row, arrival in enumerate(drawn):
        if arrival.was_known and arrival.text_id in exact:
            route, ready, assurance = exact[arrival.text_id], bool(exact[arrival.text_id]), 1.0
        elif not arrival.was_known and (at := place.get(arrival.text_id)) is not None:
            route, ready = out_of_fold.route[at], out_of_fold.ready[at]
            assurance = 1.0 if fitted.assurance is None else fitted.assurance[at]
        else:
            route, ready, assurance = (
                weighed.answers.route[row],
                weighed.answers.ready[row],
                weighed.leaning.assurance[row],
            )
        decided.append((arrival, int(route), bool(ready), float(assurance)))
    return decided
