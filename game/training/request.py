"""From what a user asked for to a run's config. Each setting takes effect, or is refused."""

from collections.abc import Mapping

from ai.brains import Script
from ai.settings import Teaching
from game.agent import Agent
from game.options import options_of, refuse_inert, refuse_overruled, values_of
from game.refusal import Refusal
from game.storage.agents import with_opponent
from game.training.config import RunConfig, groups_of, make_config
from game.worlds.presets import find_preset
from game.worlds.registry import WORLDS, find_world


def requested_config(
    world: str | None,
    method: str | None,
    values: Mapping[str, object],
    ancestor: Agent | None = None,
    *,
    taught: bool = False,
) -> RunConfig:
    """A preset, and then an ancestor, give the world, method and settings that were left out."""
    values = dict(values)
    preset = find_preset(values.pop("preset")) if "preset" in values else None
    if preset:
        if world not in (None, preset.world):
            raise Refusal(f"that preset is for {preset.world}, not {world}; leave one of them out")
        world = preset.world
        method = method or preset.method
    if ancestor:
        world = world or ancestor.world
        if ancestor.home.runs_python and find_world(world).runs_python:
            ancestor = ancestor.in_task(find_world(world))  # it may go on in a variant of its task
    if not world:
        raise Refusal(
            f"train needs a world ({', '.join(WORLDS)}, gym:ID or FILE.py:NAME), "
            "--preset, --from or --resume"
        )
    values = with_opponent(values, find_world(world))
    methods = find_world(world).methods
    if not method:
        method = ancestor.method if ancestor and ancestor.method in methods else next(iter(methods))
    assert method
    inherited = _inherited(world, method, ancestor) if ancestor else {}
    if preset:
        known = options_of(*groups_of(world, method))
        inherited |= {name: value for name, value in preset.values.items() if name in known}
    config = make_config(world, method, values, inherited)
    refuse_overruled(values, config.rules)
    if config.reward and not any(values_of(config.reward).values()):
        raise Refusal("nothing is rewarded; give one of the fitness settings a weight")
    usual = make_config(world, method, {"seed": config.seed}).values() | inherited
    refuse_inert(values, inert_settings(config, taught=taught), config.values(), usual)
    return config


def inert_settings(config: RunConfig, *, taught: bool = False) -> dict[str, str]:
    """The settings that have no effect on this run, each with the reason."""
    reasons = config.voting.inert() | config.rules.inert()
    for group in config.learning:
        reasons |= group.inert()
    if Teaching in config.learning and not taught:
        reasons |= dict.fromkeys(options_of(Teaching), "without games to learn from (--teach)")
    return reasons


def _inherited(world: str, method: str, ancestor: Agent) -> dict[str, object]:
    if ancestor.world != world or isinstance(ancestor.network, Script):
        raise Refusal(f"a run in {world} can only start from a champion of {world}")
    home = ancestor.home
    values = values_of(ancestor.rules) | home.settings_of(ancestor.network) | (ancestor.drill or {})
    if not home.method(method).voting:
        values |= values_of(ancestor.voting) | {"lookahead": 0}
    if method != ancestor.method:
        del values["hidden"]
    known = options_of(*groups_of(world, method))
    return {name: value for name, value in values.items() if name in known}
