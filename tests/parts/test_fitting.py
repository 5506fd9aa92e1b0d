import dataclasses
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from godel.arrays import log_softmax, unit
from godel.axes.day_zero import day_zero_recipe
from godel.parts.background import STRANGERS
from godel.parts.crossfit import cross_fit
from godel.parts.dataset import Dataset
from godel.parts.prototypes import fit_prototypes
from godel.parts.regression import Adapter, Regression
from godel.parts.runner import ThreadRunner
from godel.runtime.route import Route
from godel.runtime.terms import Terms
from godel.settings import RecipeSettings
from godel.store.cache import Cache
from godel.store.tables.examples import Example

RECIPE = day_zero_recipe("given", RecipeSettings())


def clusters(rows=400, routes=8, noise=1.5):
    random = np.random.default_rng(0)
    columns = np.arange(rows) % routes
    return unit(random.normal(size=(routes, 64))[columns] + noise * random.normal(size=(rows, 64))).astype("f"), columns


def probabilities(vectors, probe):
    return np.exp(log_softmax(vectors @ probe[:-1] + probe[-1]))


def top_accuracy(decisions):
    return decisions.summary(Terms({id: Route(id, str(id), "", False) for id in range(1, 9)})).top_accuracy


def fitted(vectors, labels, recipe=RECIPE):
    examples = [Example(n, n, f"w{n}", int(label), n, n // 8 % 5, "file") for n, label in enumerate(labels)]
    given = {
        "encoder": np.vstack([vectors, unit(np.random.default_rng(1).normal(size=(len(STRANGERS), 64)))]).astype("f")
    }
    return cross_fit(recipe, examples, Dataset.of(examples, []), [given] * 6, ThreadRunner(2), Cache(Path("cache.db")))


def test_the_probe_agrees_with_scikit_learn():
    vectors, columns = clusters()
    with_constant = np.hstack([vectors, np.full((400, 1), 0.3)])
    reference = LogisticRegression(C=10, fit_intercept=False, tol=1e-8, max_iter=1000).fit(with_constant, columns)
    probe = Regression(vectors, columns, np.ones(400), 8, {}).fit(0.1)["probe"]
    assert probabilities(vectors, probe) == pytest.approx(reference.predict_proba(with_constant), abs=0.02)


def test_a_probe_solved_in_blocks_is_the_same(monkeypatch):
    vectors, columns = np.random.default_rng(0).normal(size=(400, 16)).astype(np.float32), np.arange(400) % 8
    whole = Regression(vectors, columns, np.ones(400), 8, {}).fit(0.1)["probe"]
    monkeypatch.setattr("godel.parts.regression._LOGITS_AT_ONCE", 500)
    assert np.allclose(Regression(vectors, columns, np.ones(400), 8, {}).fit(0.1)["probe"], whole, atol=1e-4)


def test_an_adapter_comes_closer_to_its_target_as_its_rank_grows():
    vectors, columns = clusters()
    regression = Regression(vectors, columns, np.ones(400), 8, {})
    target = probabilities(vectors, regression.fit(0.03)["probe"])
    errors = []
    for rank in (1, 4, 8):
        parts = regression.fit(30, Adapter(rank=rank, regularisation=0.03))
        adapted = parts["probe"] * parts["adapter.scales"] + parts["adapter.down"] @ parts["adapter.up"]
        errors.append(np.abs(probabilities(vectors, adapted) - target).mean())
    assert errors[0] > errors[1] > errors[2]
    assert errors[2] < 1e-4  # The two solves start apart, and stop at this tolerance.


def test_prototypes_are_bounded():
    vectors, _ = clusters()
    assert fit_prototypes(vectors, (np.arange(400) < 5).astype(int), 2)["prototype_counts"].tolist() == [32, 5]


@pytest.mark.parametrize(
    "recipe", [RECIPE, RECIPE.but(probe={"adapter": {"rank": 8, "regularisation": 0.003}}, rule={"name": "majority"})]
)
def test_shuffled_labels_score_at_chance_out_of_fold(recipe):
    vectors, columns = clusters()
    assert top_accuracy(fitted(vectors, columns + 1, recipe).decisions) > 0.9
    assert top_accuracy(fitted(vectors, np.random.default_rng(2).permutation(columns) + 1, recipe).decisions) < 0.2


def test_a_fold_is_answered_without_its_own_labels():
    vectors, columns = clusters(noise=3)
    in_fold = np.arange(400) // 8 % 5 == 0
    honest, scrambled = (fitted(vectors, labels + 1).decisions for labels in (columns, np.where(in_fold, 0, columns)))
    assert (honest.best == scrambled.best)[in_fold].all()
    assert (honest.best != scrambled.best)[~in_fold].any()


def test_vectors_that_are_not_finite_are_reported_and_do_not_crash():
    vectors, columns = clusters()
    assert fitted(vectors, columns + 1).finite
    assert not fitted(vectors * np.float32("nan"), columns + 1).finite


def test_rows_that_the_router_selected_are_not_in_the_reported_accuracy():
    vectors, columns = clusters(noise=3)
    decisions = fitted(vectors, columns + 1).decisions
    assert top_accuracy(decisions) < 1
    assert top_accuracy(dataclasses.replace(decisions, scored=decisions.best == decisions.label)) == 1
