from godel import Router
from godel.corpus.routes import remove_route
from godel.demo.corpus import requests
from godel.service import edit
from godel.store import Store
from godel.trials.adopter import Adopter
from tests.helpers import UNRELATED, one_turn

TEXTS = [request.text for request in requests(slice(22, 25))] + UNRELATED[:20]


def test_a_rollback_gives_the_earlier_answers_except_for_what_was_taught_or_removed(plain):
    with Store(plain) as store, Router.open(plain) as router:
        earlier = router.route_many(TEXTS)
        assert one_turn(store, "adapter").outcome == "adopted"
        assert [now.confidence for now in router.route_many(TEXTS)] != [then.confidence for then in earlier]
        Adopter(store).rollback()
        assert router.route_many(TEXTS) == earlier

        kept, removed = list(dict.fromkeys(decision.best for decision in earlier))[:2]
        edit.teach(store, TEXTS[-1], kept)
        with store.writing():  # Without the erasure that the command adds, which would retire the variant.
            remove_route(store.db, removed)
        assert one_turn(store, "refit").outcome == "adopted"
        Adopter(store).rollback(1)
        with Router.open(plain) as reopened:
            *later, taught = reopened.route_many(TEXTS)
        assert router.route_many(TEXTS) == [*later, taught]

    assert (taught.route, taught.confidence) == (kept, 1)
    assert all(removed not in {now.best, *(other.route for other in now.alternatives)} for now in later)
    untouched = [(then, now) for then, now in zip(earlier, later, strict=False) if then.best != removed]
    assert len(untouched) > 90
    assert all(now.but(alternatives=()) == then.but(alternatives=()) for then, now in untouched)
