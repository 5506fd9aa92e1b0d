"""The test slice and its budget of reads. Its figure never decides anything."""

from bisect import bisect_right

from godel.message import Message, short
from godel.settings import load_settings
from godel.store import Store
from godel.store.tables.examples import test_examples, test_families
from godel.store.tables.slice_reads import all_reads, begin_read, finish_read, was_read_between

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
    return sum(2 * bisect_right(families, read.last_family) >= len(families) for read in all_reads(store.db))


def stored_figure(store: Store) -> TestFigure | None:
    """Showing this is no read."""
    for read in reversed(all_reads(store.db)):
        if read.examples and read.accuracy is not None:
            stale = read.stale or reads_counted(store) > FRESH_READS
            return TestFigure(variant=short(read.variant), examples=read.examples, accuracy=read.accuracy, stale=stale)
    return None


def is_due(store: Store, tonight: tuple[str, str] | None = None) -> bool:
    """Whether a variant that is still in the lineage has won a paired test since the last read, on an earlier night."""
    if tonight and was_read_between(store.db, tonight):
        return False
    last_read = max((read.after_line for read in all_reads(store.db)), default=0)
    lineage = store.ledger.lineage(store.ledger.head())
    won = any(v.judge in ("paired", "betting") for line in lineage if line.number > last_read for v in line.verdicts)
    return won and bool(test_families(store.db))


def read_test_slice(store: Store) -> TestFigure | None:
    """The only function that scores the slice. It counts the read on disk before it looks."""
    from godel.corpus.terms import terms_of
    from godel.cpus import available_cpus
    from godel.runtime.model import Model
    from godel.runtime.weigh import weigh

    with store.writing():
        variant, examples = store.in_force(), test_examples(store.db)
        last_family = max((example.family for example in examples), default=0)
        read = begin_read(store.db, last_family, stale=reads_counted(store) >= FRESH_READS)
    if not examples:
        return None
    model, texts = Model(variant, store.artefacts.get), [example.text for example in examples]
    terms = terms_of(store.db, load_settings(store.home))
    answers = weigh(model, terms, texts, model.encode(texts, available_cpus())).answers
    accuracy = round(float((answers.route == [example.route for example in examples]).mean()), 4)
    finish_read(store.db, read, len(texts), accuracy)
    return stored_figure(store)
