"""Recipes and variants of workspace format 1. Hashes cover their bytes, so they are upgraded as they are read."""

from typing import Any

from godel.runtime.standard_parts import STANDARD_PARTS

BUDGET_AXES = ("adapter", "rule", "traffic", "deep", "encoder", "core")


def upgraded_recipe(recipe: Any) -> Any:
    if not isinstance(recipe, dict) or not isinstance(recipe.get("rule"), str):
        return recipe

    def those(*names: str) -> dict[str, Any]:
        return {name: recipe[name] for name in names if name in recipe}

    return {
        "encoder": {"names": recipe["encoders"], **those("deep")},
        "probe": those("regularisation", "nearness_share", "adapter"),
        "counters": {},
        "rule": {"name": recipe["rule"], **those("word_weight", "trigram_weight")},
        # Its variants have no stages for these, and get them when they are next fitted.
        **{kind: {} for kind in STANDARD_PARTS},
        **those("traffic"),
        **({"core": recipe["core"] | {"consulted": recipe["consults_core"]}} if "core" in recipe else {}),
    }


def upgraded_variant(variant: Any) -> Any:
    if not isinstance(variant, dict) or "encoders" not in variant:
        return variant
    rest = dict(variant)
    encoders, by_fold = rest.pop("encoders"), rest.pop("fold_encoders")
    files = [one[name] for one in encoders + by_fold for name in ("graph", "tokenizer", "factors") if name in one]
    saved = {"encoder": {"serving": encoders, "by_fold": by_fold, "artefacts": files}}
    by_fold = rest.pop("fold_cores")
    if core := rest.pop("core", None):
        saved["core"] = {"serving": [core], "by_fold": by_fold, "artefacts": [core, *by_fold]}
    # `arguments` needs no fit to hold a call to a schema that is declared later.
    stages = ["encoder", "probe", "counters", "rule", "arguments", *["core"] * rest["recipe"]["consults_core"]]
    return rest | {"saved": saved, "stages": stages, "body": rest["body"] | {"axes": BUDGET_AXES}}
