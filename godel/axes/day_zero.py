"""The recipe from which every axis starts."""

from godel.runtime.recipe import Recipe
from godel.runtime.standard_parts import STANDARD_PARTS
from godel.settings import RecipeSettings

# A definition lists a tool's several jobs, and a request is near to one of them, not to their average.
FOR_DEFINITIONS = {"probe": {"nearness_share": 0.4}, "rule": {"word_weight": 0.05, "trigram_weight": 0.02}}


def day_zero_recipe(encoder: str, settings: RecipeSettings) -> Recipe:
    parts = {
        "encoder": {"names": [encoder]},
        "probe": {"regularisation": None, "nearness_share": 0.0},
        "counters": {},
        "rule": {"name": None, "word_weight": 0.08, "trigram_weight": 0.03},
        **{kind: {} for kind in STANDARD_PARTS},
    }
    return as_set(Recipe.model_validate(parts), settings)


def as_set(recipe: Recipe, settings: RecipeSettings) -> Recipe:
    """With what `[recipe]` in godel.toml says."""
    return recipe.but(probe={"regularisation": settings.regularisation}, rule={"name": settings.rule})
