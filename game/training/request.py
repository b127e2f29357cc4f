"""From what a user asked for to a run's recipe. Each setting takes effect, or is refused."""

from collections.abc import Mapping

from ai.settings import Teaching
from game.options import options_of, refuse_inert
from game.refusal import Refusal
from game.storage.agents import Agent
from game.training.config import RunConfig, groups_of, make_config
from game.worlds.registry import WORLDS, find_method, find_world


def requested_config(
    world: str | None,
    method: str | None,
    values: Mapping[str, object],
    ancestor: Agent | None = None,
    *,
    taught: bool = False,
) -> RunConfig:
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
    config = make_config(world, method, inherited | dict(values))
    usual = make_config(world, method, {"seed": config.seed}).values() | inherited
    refuse_inert(values, inert_settings(config, taught=taught), config.values(), usual)
    return config


def inert_settings(config: RunConfig, *, taught: bool = False) -> dict[str, str]:
    """The settings that have no effect on this run, each with the reason."""
    reasons: dict[str, str] = config.voting.inert() | config.rules.inert()
    if Teaching in config.learning and not taught:
        reasons |= dict.fromkeys(options_of(Teaching), "without games to learn from (--teach)")
    return reasons
