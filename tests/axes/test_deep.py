"""Real deep training, on the small corpus."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
import torch
import transformers

from godel import Router
from godel.arrays import pack, unit, unpack
from godel.axes import deep as deep_axis
from godel.night.loop import Stopped
from godel.parts import encoder as encoders
from godel.parts.deep import Course, Deep
from godel.parts.lora import train_lora
from godel.parts.pretrained.source import DEFAULT_ENCODER, find_source
from godel.runtime.stages.encoder import Encoder
from godel.service import edit, erasure
from godel.service.status import status
from godel.store import Store
from godel.store.retired import adapters_of
from tests.helpers import SMALL, crew_for, one_turn
from tests.tiny import tiny_encoder


@pytest.fixture(scope="module")
def trained(_small, tmp_path_factory):
    """One deep trial, stopped after two fits and taken up again. Its factors, and the folds that were trained."""
    home = shutil.copytree(_small, tmp_path_factory.mktemp("deep") / "home")
    train, folds, factors = encoders.train_deep, [], {}

    def watched(source, deep, data, frozen, fold):
        if fold == 2 and "stop" not in folds:
            folds.append("stop")
            raise Stopped
        factors[fold] = train(source, deep, data, frozen, fold)
        folds.append(fold)
        return factors[fold]

    with Store(home) as store, pytest.MonkeyPatch.context() as patch:
        patch.setattr(encoders, "train_deep", watched)
        crew = crew_for(store)
        crew._runner.cpus = 1
        turn = crew.plan("deep").turn
        with pytest.raises(Stopped):
            crew.propose(turn)
        return crew.propose(turn), folds, factors


@pytest.fixture
def forced_deep(store, trained):
    """The deep candidate in force. Four easy routes could never prove it, so its verdicts are overruled."""
    crew = crew_for(store)
    crew.conclude(trained[0], [verdict.but(passed=True) for verdict in crew.judge(trained[0])])
    return store


def test_finished_folds_are_reused_after_a_stop(trained):
    _, folds, factors = trained
    assert (folds.count(0), folds.count(1)) == (1, 1)
    assert len(set(factors.values())) == 6


def test_every_query_key_and_value_matrix_is_adapted(trained):
    factors = unpack(trained[2][None])
    assert len(factors) == 6 * 3 * 2
    assert all(np.abs(factor).max() > 0 for factor in factors.values())


def test_the_encoder_that_serves_is_the_one_that_was_trained_and_costs_the_same(trained, store):
    trial, factors = trained[0], unpack(trained[2][None])
    folder, texts = find_source(DEFAULT_ENCODER).folder, [text for text, _ in SMALL[::4]]
    model, tokenizer = (
        transformers.AutoModel.from_pretrained(folder),
        transformers.AutoTokenizer.from_pretrained(folder),
    )

    def by_torch():
        return unit(np.array([model(**tokenizer(t, return_tensors="pt"))[0][0].mean(0).numpy() for t in texts]))

    with torch.no_grad():
        plain = by_torch()
        for matrix in {name.rpartition(".")[0] for name in factors}:
            model.get_submodule(matrix).weight += torch.tensor(factors[f"{matrix}.up"] @ factors[f"{matrix}.down"])
        adapted = by_torch()
    (record,), (before,) = trial.variant.encoders, store.in_force().encoders
    served = Encoder(record, trial.artefacts.__getitem__).encode(texts)
    assert (served * adapted).sum(axis=1).mean() > max(0.995, (served * plain).sum(axis=1).mean())
    assert (record.size, record.arithmetic) == (before.size, before.arithmetic)


def test_training_reads_a_long_text_to_its_end_and_through_the_models_dense_layer(tmp_path, save):
    folder = tiny_encoder(tmp_path / "model")
    save("model/modules.json", [{"path": kind, "type": kind} for kind in ("Transformer", "Pooling", "Dense")])
    save("model/Dense/model.safetensors", safetensors.numpy.save({"linear.weight": np.eye(8, 32)}))
    deep, pasted = Deep(rank=2, learning_rate=0.01, epochs=1, search=1), "is it " * 100

    def trained_on(ending):
        factors = train_lora(find_source(folder), deep, Course([pasted + ending, "play"], np.arange(2)), np.eye(2, 8))
        return pack(factors)

    assert trained_on("raining") == trained_on("raining") != trained_on("music")


def test_a_deep_variant_that_was_forced_in_serves_without_torch(forced_deep):
    program = "import sys, godel; print(godel.Router.open('home').route('is it raining').route, 'torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["weather", "False"]


def test_refits_and_adapters_build_on_each_folds_weights_of_a_deep_variant_that_was_forced_in(forced_deep, monkeypatch):
    monkeypatch.setattr(encoders, "train_deep", None)
    deep = forced_deep.in_force()
    edit.teach(forced_deep, "is it foggy", "weather")
    assert one_turn(forced_deep, "refit").outcome == "adopted"
    crew = crew_for(forced_deep)
    for variant in (forced_deep.in_force(), crew.propose(crew.plan("adapter").turn).variant):
        assert (variant.encoders, variant.fold_encoders) == (deep.encoders, deep.fold_encoders)
    with Router.open(forced_deep.home) as router:
        assert router.route("is it misty").route == "weather"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_diverged_run_is_refused_by_the_structure_judge(store, trained, monkeypatch):
    diverged = pack({name: factor * np.float32("nan") for name, factor in unpack(trained[2][0]).items()})
    monkeypatch.setattr(
        encoders, "train_deep", lambda *call: diverged if call[-1] in (0, None) else trained[2][call[-1]]
    )
    line = one_turn(store, "deep")
    assert line.outcome == "refused"
    assert "deep.0 holds NaN" in next(v.reason for v in line.verdicts if v.judge == "structure" and not v.passed)


def test_without_the_extra_the_rotation_passes_over_it_and_says_how_to_get_it(store, monkeypatch):
    (store.home / "godel.toml").unlink()
    assert status(store).axes["deep"] == "2 to try"
    monkeypatch.setattr(deep_axis, "find_spec", lambda name: None)
    assert "pip install '.[deep]'" in status(store).axes["deep"]
    assert crew_for(store).plan("deep").turn is None


def test_adapters_that_learned_a_forgotten_text_are_named_and_trained_again_at_night(forced_deep, trained, monkeypatch):
    store, old, seen, compile_each = forced_deep, forced_deep.in_force(), set(), encoders._compile

    def train(source, deep, data, frozen, fold):
        seen.update(data.texts)
        return pack({name: factor / 2 for name, factor in unpack(trained[2][0]).items()})

    def kept():
        return [one for one in (old.weights, *sorted(adapters_of(old))) if (store.home / "artefacts" / one).exists()]

    monkeypatch.setattr(encoders, "train_deep", train)
    # All six fits are the same here, so one is compiled.
    monkeypatch.setattr(encoders, "_compile", lambda bench, calls: compile_each(bench, calls[:1]) * len(calls))
    erased = erasure.forget(store, SMALL[0][0])
    assert "deep adapters" in erased.left[0] and not erased.failed and not seen
    assert kept() == sorted(adapters_of(old))
    assert (line := one_turn(store)).axis == "forget" and line.recipe == old.recipe
    assert SMALL[1][0] in seen and SMALL[0][0] not in seen and not kept() and not status(store).notes
