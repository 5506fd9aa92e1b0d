import random

import pytest

from godel.demo.corpus import requests
from godel.service import edit
from godel.service.create import create
from godel.store import Store
from tests.helpers import crew_for, write_csv
from tests.tiny import tiny_encoder


@pytest.fixture(scope="module")
def shuffled(tmp_path_factory):
    """Each template is a family of near-duplicates, with one of four labels drawn for it at random."""
    folder = tmp_path_factory.mktemp("shuffled")
    rows = [(r.text, random.Random(r.family).choice("abcd"), r.family) for r in requests(slice(0, 8), fillings=4)]
    file = write_csv(folder / "rows.csv", rows, ("text", "label", "family"))
    create(folder / "home", [file], encoder=tiny_encoder(folder / "model"))
    (folder / "home/godel.toml").write_text(f'[night]\nencoders = ["{tiny_encoder(folder / "other")}"]\n')
    (folder / "traffic.txt").write_text("\n".join(r.text for r in requests(slice(8, 18))))
    with Store(folder / "home") as store:
        edit.observe(store, folder / "traffic.txt")
        yield store


@pytest.mark.parametrize("axis", ["adapter", "rule", "traffic", "deep", "encoder", "core"])
def test_with_shuffled_labels_every_axis_scores_at_chance(shuffled, axis):
    crew = crew_for(shuffled)
    # Chance is 0.25 with a standard error of 0.03. A fit that saw a family's other members would pass 0.6.
    assert 0.15 < crew.propose(crew.plan(axis).turn).summary.top_accuracy < 0.35
