"""Fitting the tagger on the examples that say where their arguments stand."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from godel.arrays import Array, Arrays, with_prefix
from godel.judges.evidence import Tensor
from godel.parts.dataset import Dataset, Rows, sway_of_values
from godel.parts.part import RELEASE, Job, Part, Prepared
from godel.parts.pretrained.layers import LAYERS_READ
from godel.parts.tagging.descent import WIDTH, descend
from godel.parts.tagging.lessons import Primer
from godel.parts.tagging.variations import Marked, Variation, marked_examples, variations
from godel.runtime.model import Model
from godel.runtime.stage import Read
from godel.runtime.tagging.wording import wording_keys
from godel.runtime.variant import EncoderRecord, Saved
from godel.settings import Cost

VARIATIONS = "variations"
_PIECES_IN_A_REQUEST = 14
_TEXTS_ALWAYS_READ = 40_000


class Tagger(Part):
    kind = "tagger"

    networks: int = 1
    tuned: bool = False
    """Whether the encoder was tuned on the examples' marks."""

    def applies(self, data: Dataset) -> bool:
        return data.has_marks

    @property
    def steady(self) -> str:
        return RELEASE

    def prepare(self, job: Job) -> Prepared:
        encoders, data = job.prepared["encoder"].saved, job.data
        examples = marked_examples(data.texts, data.columns, data.annotations)
        written = variations(list(examples.values()))
        records = map(EncoderRecord.model_validate, (*encoders.by_fold, encoders.serving[0]))
        return Prepared(Saved(serving=(), artefacts=()), [_readings(job, one, examples, written) for one in records])

    def fit(self, rows: Rows) -> Arrays:
        examples, texts = marked_examples(rows.texts, rows.columns, rows.annotations), set(rows.texts)
        primer = Primer(list(examples.values()), rows.routes, rows.declared.known)
        learned = [(one, rows.readings[self.kind][row]) for row, one in examples.items()]
        for written in filter(None, rows.readings[VARIATIONS]):
            learned += [(one.marked, states) for one, states in written if one.sources <= texts]
        fitted = {"wordings": _wordings(rows), "sway": np.array([sway_of_values(rows.texts, rows.annotations)])}
        if learned:  # Else all the marks are in the fold that is held out.
            lessons, tables = primer.lessons(
                [one for one, _ in learned], [states for _, states in learned], len(examples)
            )
            fitted |= descend(lessons, self.networks, self.tuned * lessons.states.shape[1] // LAYERS_READ) | tables
        return {f"{self.kind}.{name}": array for name, array in fitted.items()}

    def check(self, model: Model, dimensions: int, read: Read) -> list[Tensor]:
        own = _own(model)
        width, tags = WIDTH * self.networks, 1 + 2 * own["takes"].shape[1]
        shapes = {
            "states": (len(own["states"]), width),
            "clues": (len(own["clue_keys"]), width),
            "neighbours": (3 * width, width),
            "tags": (width, tags),
            "steps": (tags, tags),
        }
        return [Tensor.of(f"{self.kind}.{name}", own[name], shape) for name, shape in shapes.items()]

    def cost(self, model: Model, read: Read) -> Cost:
        own = _own(model)
        multiplied = sum(own[name].size for name in ("states", "neighbours", "tags"))
        return Cost(
            resident_bytes=4 * sum(one.size for one in own.values()), arithmetic=2 * _PIECES_IN_A_REQUEST * multiplied
        )


def _wordings(rows: Rows) -> Array:
    said = zip(rows.texts, rows.annotations, rows.columns.tolist(), strict=True)
    keys = {key for text, given, column in said for key in wording_keys(text, given.marks if given else (), column)}
    return np.array(sorted(keys), dtype=np.uint32)


def _own(model: Model) -> Arrays:
    return with_prefix(model.council.weights, "tagger.")


def _readings(job: Job, encoder: EncoderRecord, examples: dict[int, Marked], written: Sequence[Variation]) -> Arrays:
    """Each variation goes with one of the examples that it came from."""
    texts = job.data.all_texts
    # States take time and much memory, so with many rows or few marks only the routes with marks have them.
    tagged = np.flatnonzero(np.isin(job.data.columns, [one.column for one in examples.values()])).tolist()
    rows = sorted({*tagged, *range(min(len(texts), _TEXTS_ALWAYS_READ) * job.data.is_swayed_by_values)})
    states = job.bench.piece_states(encoder, [*(texts[row] for row in rows), *(one.marked.text for one in written)])
    readings: dict[str, Array] = {kind: np.full(len(texts), None) for kind in (Tagger.kind, VARIATIONS)}
    readings[Tagger.kind][rows] = states[: len(rows)]
    row_of, by_row = {one.text: row for row, one in examples.items()}, defaultdict(list)
    for variation, own in zip(written, states[len(rows) :], strict=True):
        by_row[row_of[min(variation.sources)]].append((variation, own))
    for row, own_variations in by_row.items():
        readings[VARIATIONS][row] = own_variations
    return readings
