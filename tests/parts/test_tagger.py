"""The tagger's arithmetic, and what it learns from."""

import re
from itertools import product

import numpy as np
import pytest

from godel.parts.tagging.descent import _chain_slopes
from godel.parts.tagging.variations import Marked, variations
from godel.runtime.arguments.marks import Annotation, Mark
from godel.runtime.tagging.pieces import pieces_of
from godel.runtime.tagging.tags import Chain, forbidden_steps, runs, tagged


def _problem(seed, pieces=4, tags=5):
    chance = np.random.default_rng(seed)
    return chance.normal(0, 2, (pieces, tags)), chance.normal(0, 1, (tags, tags)) + forbidden_steps(tags)


def _every_run(scores, steps):
    """Its log-probability, by counting."""
    totals = {
        run: scores[range(len(run)), run].sum() + steps[(0, *run[:-1]), run].sum()
        for run in product(range(len(steps)), repeat=len(scores))
    }
    whole = np.logaddexp.reduce(list(totals.values()))
    return {run: total - whole for run, total in totals.items()}


@pytest.mark.parametrize("seed", range(6))
def test_the_likeliest_tags_and_their_chance_are_those_of_a_full_count(seed):
    scores, steps = _problem(seed)
    counted = _every_run(scores := scores * (1 + seed), steps)
    tags, chance = Chain(steps).likeliest(scores)
    assert tuple(tags) == max(counted, key=counted.get)
    assert chance == pytest.approx(np.exp(counted[tuple(tags)]))


def test_a_long_text_has_a_chance_that_is_a_number():
    scores, steps = _problem(0, pieces=3000)
    tags, chance = Chain(steps).likeliest(30 * scores)
    assert len(tags) == 3000 and 0 <= chance < 1e-6


def test_the_slopes_are_those_of_the_probability():
    (scores, steps), truth = _problem(1, pieces=3), (3, 4, 0)
    at_scores, at_steps = _chain_slopes(scores[:, None], steps, np.array(truth)[:, None])
    start = _every_run(scores, steps)[truth]
    for array, slopes in ((scores, at_scores[:, 0]), (steps, at_steps)):
        for place in np.ndindex(array.shape):
            array[place] += 1e-5
            assert (start - _every_run(scores, steps)[truth]) / 1e-5 == pytest.approx(slopes[place], abs=1e-4)
            array[place] -= 1e-5


def test_neighbouring_marks_of_one_argument_stay_apart():
    given = [(1, range(0, 2)), (1, range(2, 3)), (0, range(4, 6))]
    assert list(runs(tagged(6, given).tolist())) == given


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("at 5pm, 50%", ("at", "5", "pm", ",", "50", "%")),
        ("play 👩‍👩‍👧🇫🇷 now", ("play", "👩‍👩‍👧", "🇫🇷", "now")),
        ("q\u0323\u0307x हिन्दी", ("q\u0323\u0307x", "हिन्दी")),
        ("开客厅TV", ("开", "客", "厅", "TV")),
    ],
)
def test_no_piece_cuts_a_letter(text, pieces):
    assert pieces_of(text).letters == pieces


def test_a_variation_names_every_text_that_it_has_a_word_of():
    examples = [
        Marked(
            text := f"go{n} to{n} city{n} on{n} day{n}",
            1,
            Annotation((Mark("city", 8, 13), Mark("day", 18, len(text)))),
        )
        for n in range(5)
    ]
    written = variations(examples)
    assert any(len(one.sources) > 1 for one in written) and any(one.marked.annotation.asked for one in written)
    for (text, _, annotation), sources in written:
        assert {word[-1] for word in re.findall(r"[a-z]+\d", text)} <= {source[-1] for source in sources}
        assert all(text[start : end - 1] == name for name, start, end, _ in annotation.marks)
