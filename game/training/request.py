"""From what a user asked for to a run's recipe. Each setting takes effect, or is refused."""

from collections.abc import Mapping

from ai.settings import Teaching
from game.refusal import Refusal
from game.training.agents import Agent
from game.training.catalog import WORLDS, find_method, find_world
from game.training.options import options_of, refuse_inert
from game.training.recipe import Recipe, groups_of, make_recipe


def requested_recipe(
    world: str | None,
    method: str | None,
    values: Mapping[str, object],
    ancestor: Agent | None = None,
    *,
    taught: bool = False,
) -> Recipe:
    """An ancestor gives the world, the method and the settings that were left out."""
    if ancestor:
        world = world or ancestor.world
    if not world:
        raise Refusal(f"train needs a world ({', '.join(WORLDS)}), --from or --resume")
    methods = find_world(world).methods
    inherited = ancestor.legacy(world) if ancestor else {}
    if not method:
        method = ancestor.method if ancestor and ancestor.method in methods else next(iter(methods))
    assert method
    known = options_of(*groups_of(world, method))
    inherited = {name: value for name, value in inherited.items() if name in known}
    if ancestor and method != ancestor.method:
        inherited.pop("hidden", None)
    if find_method(world, method).voting:
        inherited.pop("vote", None)
        inherited.pop("symmetry", None)
    recipe = make_recipe(world, method, inherited | dict(values))
    usual = make_recipe(world, method, {"seed": recipe.seed}).values() | inherited
    refuse_inert(values, inert_settings(recipe, taught=taught), recipe.values(), usual)
    return recipe


def inert_settings(recipe: Recipe, *, taught: bool = False) -> dict[str, str]:
    """The settings that have no effect on this run, each with the reason."""
    reasons: dict[str, str] = recipe.voting.inert() | recipe.rules.inert()
    if Teaching in recipe.learning and not taught:
        reasons |= dict.fromkeys(options_of(Teaching), "without games to learn from (--teach)")
    return reasons
