import numpy as np
import torch
import transformers

from godel import Router
from godel.arrays import unit
from godel.parts.pretrained.source import DEFAULT_ENCODER, LARGE_ENCODER, find_source
from godel.runtime.stages.encoder import Encoder
from tests.helpers import SMALL, crew_for, one_turn, verdict


def test_fast_proposes_nothing_and_says_what_would(store):
    planned = crew_for(store).plan("encoder")
    assert planned.turn is None
    assert 'profile = "accurate"' in planned.axes["encoder"]


def test_the_cost_judge_refuses_an_encoder_that_does_not_fit(store):
    (store.home / "godel.toml").write_text(f'[night]\nencoders = ["{LARGE_ENCODER}"]\n')
    refusal = verdict(one_turn(store, "encoder"), "cost")
    assert not refusal.passed
    assert "2,721 million operations a request (at most 500)" in refusal.reason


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
