import numpy as np
import pytest
import torch
import transformers

from godel import Router
from godel.arrays import unit
from godel.parts.pretrained.language import looks_english
from godel.parts.pretrained.source import DEFAULT_ENCODER, LARGE_ENCODER, MULTILINGUAL_ENCODER, find_source
from godel.runtime.stages.encoder import Encoder
from godel.service.create import create
from godel.store import Store
from tests.helpers import SMALL, crew_for, one_turn, verdict, write_csv

GERMAN = ["schalte das Licht im Wohnzimmer ein", "wie wird das Wetter morgen", "spiele etwas ruhige Musik"]
SPANISH = ["enciende la luz del salón", "qué tiempo hará mañana", "pon algo de música tranquila"]


def test_fast_proposes_nothing_and_says_what_would(store):
    planned = crew_for(store).plan("encoder")
    assert planned.turn is None
    assert 'profile = "accurate"' in planned.axes["encoder"]


def test_the_cost_judge_refuses_an_encoder_that_does_not_fit(store):
    (store.home / "godel.toml").write_text(f'[night]\nencoders = ["{LARGE_ENCODER}"]\n')
    refusal = verdict(one_turn(store, "encoder"), "cost")
    assert not refusal.passed
    assert "2,718 million operations a request (at most 500)" in refusal.reason


def test_accurate_admits_a_pair_whose_second_encoder_matches_transformers(store):
    (store.home / "godel.toml").write_text('profile = "accurate"\n')
    crew = crew_for(store)
    trial = crew.propose(crew.plan("encoder").turn)
    verdicts = crew.judge(trial)
    assert trial.variant.recipe["encoder"]["names"] == [DEFAULT_ENCODER, LARGE_ENCODER]
    assert [v.judge for v in verdicts if not v.passed] == ["paired"]

    folder, texts = find_source(LARGE_ENCODER).folder, ["is it raining", " ".join(text for text, _ in SMALL[:16])]
    model, tokenizer = (
        transformers.AutoModel.from_pretrained(folder),
        transformers.AutoTokenizer.from_pretrained(folder),
    )
    with torch.no_grad():
        expected = unit(np.array([model(**tokenizer(t, return_tensors="pt"))[0][0].mean(0).numpy() for t in texts]))
    served = Encoder(trial.variant.encoders[1], trial.artefacts.__getitem__).encode(texts)
    assert (served * expected).sum(axis=1).min() > 0.98

    crew.conclude(trial, [v.but(passed=True) for v in verdicts])  # To see how it would serve.
    with Router.open(store.home) as router:
        assert router.route("is it raining").route == "weather"


@pytest.mark.parametrize(
    ("texts", "english"),
    [([text for text, _ in SMALL], True), (GERMAN, False), (SPANISH, False), (["打开卧室的风扇"], False)],
)
def test_it_can_tell_whether_a_corpus_is_english(texts, english):
    assert looks_english(find_source(DEFAULT_ENCODER).files()["tokenizer.json"], texts) == english


def test_a_multilingual_encoder_is_offered_where_the_corpus_needs_it(tmp_path):
    create(tmp_path / "new", [write_csv(tmp_path / "a.csv", zip(GERMAN, "abc", strict=True))], profile="accurate")
    with Store(tmp_path / "new") as store:
        assert MULTILINGUAL_ENCODER in crew_for(store).plan("encoder").turn.proposal.recipe["encoder"]["names"]
