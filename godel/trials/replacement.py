"""Whether a variant holds something that was erased, and the turn in which a stand-in is fitted for it."""

from godel.axes import AXES
from godel.axes.axis import Situation
from godel.axes.turn import Proposal, Turn
from godel.runtime.variant import Variant
from godel.settings import Settings
from godel.store import Store
from godel.store.lines import FORGET
from godel.store.retired import Retired, adapters_of, cores_of
from godel.store.tables.erasure import erasures, tainted


def stand_in_turn(store: Store, settings: Settings, variant: Variant, *, by_day: bool = False) -> Turn | None:
    """None if the variant needs none. Deep adapters are not trained `by_day`, so they go on serving."""
    unusable, recipe = unusable_of(store, variant), variant.recipe
    if unusable & cores_of(variant):
        recipe = recipe.but(core=None)
    if unusable & adapters_of(variant) and AXES["deep"].obstacle(Situation(store, settings, variant)):
        recipe = recipe.but(encoder={"deep": None})
    elif by_day:
        unusable -= adapters_of(variant)
    if not unusable:
        return None
    return Turn(
        axis=FORGET,
        proposal=Proposal(name="the same router, without what was erased", recipe=recipe),
        panel=("structure",),
        key=f"{FORGET} {variant.digest} {store.ledger.head()} {erasures(store.db)} {by_day}",
        parent=variant.digest,
        keeps_adapters=not unusable & adapters_of(variant),
    )


def unusable_of(store: Store, variant: Variant) -> set[str]:
    found = variant.artefacts() & tainted(store.db)
    if variant.digest == store.ledger.head():  # It is never retired, and a plan must not read the whole ledger.
        return found
    return found | (variant.artefacts() - Retired(store.ledger.lines()).kept_of(variant))
