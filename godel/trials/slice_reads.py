"""The test slice and its budget of reads. Its figure never decides anything."""

from bisect import bisect_right

from godel.message import Message, short
from godel.runtime.route import NO_ROUTE
from godel.settings import load_settings
from godel.store import Store
from godel.store.tables.examples import test_examples, test_families

FRESH_READS = 3


class TestFigure(Message):
    variant: str
    examples: int
    accuracy: float
    stale: bool
    """Read too often to be quoted."""


def reads_counted(store: Store) -> int:
    """A read counts until most of the slice's families are newer than it."""
    families = sorted(set(test_families(store.db)))
    reads = store.db.execute("SELECT last_family FROM test_reads")
    return sum(2 * bisect_right(families, last) >= len(families) for (last,) in reads)


def stored_figure(store: Store) -> TestFigure | None:
    """Showing this is no read."""
    query = "SELECT variant, examples, accuracy, stale FROM test_reads WHERE examples ORDER BY id DESC LIMIT 1"
    for variant, examples, accuracy, stale in store.db.execute(query):
        stale = stale or reads_counted(store) > FRESH_READS
        return TestFigure(variant=short(variant), examples=examples, accuracy=accuracy, stale=stale)
    return None


def is_due(store: Store, tonight: tuple[str, str] | None = None) -> bool:
    """Whether a variant that is still in the lineage has won a paired test since the last read, on an earlier night."""
    if tonight and _was_read_in(store, tonight):
        return False
    (last_read,) = store.db.execute("SELECT coalesce(max(after_line), 0) FROM test_reads").fetchone()
    lineage = store.ledger.lineage(store.ledger.head())
    won = any(v.judge in ("paired", "betting") for line in lineage if line.number > last_read for v in line.verdicts)
    return won and bool(test_families(store.db))


def _was_read_in(store: Store, bounds: tuple[str, str]) -> bool:
    query = "SELECT 1 FROM test_reads WHERE datetime(time, 'localtime') BETWEEN datetime(?) AND datetime(?)"
    return store.db.execute(query, bounds).fetchone() is not None


def read_test_slice(store: Store) -> TestFigure | None:
    """The only function that scores the slice. It counts the read on disk before it looks."""
    from godel.corpus.terms import terms_of
    from godel.cpus import available_cpus
    from godel.runtime.decide import weigh
    from godel.runtime.model import Model

    with store.writing():
        variant, examples = store.in_force(), test_examples(store.db)
        (read,) = store.db.execute(
            "INSERT INTO test_reads (variant, after_line, last_family, stale) "
            "SELECT variant, lines, ?, ? FROM head RETURNING id",
            (max((e.family for e in examples), default=0), reads_counted(store) >= FRESH_READS),
        ).fetchone()
    examples = [example for example in examples if example.route != NO_ROUTE]
    if not examples:
        return None
    model, texts = Model(variant, store.artefacts.get), [example.text for example in examples]
    terms = terms_of(store.db, load_settings(store.home))
    answers = weigh(model, terms, texts, model.encode(texts, available_cpus())).answers
    accuracy = round(float((answers.best == [example.route for example in examples]).mean()), 4)
    store.db.execute("UPDATE test_reads SET examples = ?, accuracy = ? WHERE id = ?", (len(texts), accuracy, read))
    return stored_figure(store)
