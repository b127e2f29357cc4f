"""Fruit and robots as `World`s."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from ai.brains import BIAS, Brain, Graph, Network, Script
from ai.settings import (
    Adaptation,
    Inheritance,
    NeatSettings,
    OfflineTraining,
    QSettings,
    Recurrence,
    Settings,
    StrategySettings,
    Voting,
    Wiring,
)
from game.options import options_of, values_of
from game.refusal import Refusal
from game.worlds import methods, world
from game.worlds.foraging.replay import RATE, REWARD, Replay
from game.worlds.foraging.settings import FruitRules, RobotRules
from game.worlds.methods import MethodEntry
from game.worlds.programs import open_program
from game.worlds.wiring import WorldWiring

if TYPE_CHECKING:
    from ai.compiled import Array
    from ai.task import Policy, Task

MAX_TRACE = 4_000_000
MAX_EXPERIENCE = 1_000_000  # steps, so that a checkpoint can hold them
_TRACE_POINTS = 200
_Rules = TypeVar("_Rules", FruitRules, RobotRules)


def _methods(best: Mapping[str, object], plain: Mapping[str, object]) -> dict[str, MethodEntry]:
    """With the defaults of `best`, and of plain rtNEAT."""

    def realtime(entry: MethodEntry, *settings: type[Settings], **more: Any) -> MethodEntry:
        return replace(entry, settings=settings, load=None, kind="realtime", step="episode", **more)

    evolving = (NeatSettings, Inheritance, QSettings, OfflineTraining)
    return {
        "best": MethodEntry(
            "Best",
            "An evolution strategy shapes a network that reads a memory of what each option paid",
            (StrategySettings,),
            kind="realtime-es",
            defaults=best,
            validation_games=100,
            step="episode",
        ),
        "rtneat-qwalr": realtime(methods.RTNEAT_QWALR, *evolving, Adaptation, Wiring),
        "rtneat-q": realtime(methods.RTNEAT_Q, *evolving, Wiring),
        "rtneat": realtime(methods.RTNEAT, NeatSettings, Wiring, Recurrence, defaults=plain),
        "qwalr": realtime(methods.QWALR, QSettings, Adaptation, Wiring),
        "q": realtime(methods.Q, QSettings, Wiring),
        "esp": replace(methods.ESP, defaults={"population": 40, "hidden": 4, "mutation_size": 0.5}),
    }


class _ForagingWorld(world.World[_Rules]):
    replay = Replay
    scripts = ("scripted",)
    step = "episode"

    def task(self, rules: _Rules, voting: Voting) -> "Task":
        from game.worlds.foraging.task import ForagingTask

        return ForagingTask(rules, voting)

    def match(self, rules: _Rules, voting: Voting, brain: Brain, key: int) -> world.Match[Any]:
        from game.worlds.foraging.match import Match

        return Match(rules, voting, brain, key)

    def policy(self, rules: _Rules, voting: Voting, brain: Brain) -> "Policy":
        from game.worlds.foraging.policy import ForagingPolicy

        if isinstance(brain, Script) and brain.is_file:
            return open_program(brain)
        return ForagingPolicy(rules, voting, brain)

    def sensor_names(self, sensors: str) -> tuple[str, ...]:
        return self.rules.NAMES

    def names_in(self, network: Network) -> tuple[Sequence[str], Sequence[str]]:
        if network.sensors not in self.sensor_sets:
            return (), ()
        return [*self.sensor_names(network.sensors), "last reward"][
            : network.inputs
        ], super().names_in(network)[1]

    def wiring(self, network: Network) -> WorldWiring:
        from game.worlds.foraging.episode import module_of

        return WorldWiring(module_of(self.rules()).SYMMETRY, most_reward=self.rules.MOST_REWARD)

    def check_run(self, method: str, rules: _Rules, values: Mapping[str, Any]) -> None:
        living = values.get("population", 1) if self.method(method).is_realtime else 1
        most = MAX_EXPERIENCE if values.get("offline_episodes") else MAX_TRACE
        if living * rules.length > most:
            raise Refusal(f"population times an episode's ticks is over {most:,}; lower either")

    def settings_of(self, network: Network) -> dict[str, object]:
        values = super().settings_of(network)
        if isinstance(network, Graph):
            values["recurrent"] = network.recurrent
            values["reward_sensor"] = network.inputs > self.rules.SENSORS
            values["bias"] = any(source == BIAS for source, _, _ in network.links)
            values |= values_of(*filter(None, (network.q, network.adaptation)))
        return values

    def measure(self, rules: _Rules, voting: Voting, brain: Brain, keys: "Array") -> world.Measures:
        import numpy as np

        from game.worlds.foraging.match import Match

        traces = []
        for key in keys:
            match = Match(rules, voting, brain, key)
            match.play_to(match.length)
            traces.append(match.trace[0, 1:])
        parts = np.array_split(np.mean(traces, axis=0), min(_TRACE_POINTS, rules.length))
        means = np.array([part.mean(axis=0) for part in parts])
        return world.Measures(rewards=means[:, REWARD].tolist(), rates=means[:, RATE].tolist())


class RobotsWorld(_ForagingWorld[RobotRules]):
    name = "robots"
    title = "Robots"
    rules = RobotRules
    view = "robots"
    action_names = ("stop", "left wheel", "right wheel", "both wheels")
    live = ("vote", "rewards", "layout")
    # Many small steps learn more from a few episodes than a few exact ones do. Momentum
    # carries the weights so far that mutations change no move, and decay brings them back.
    _METHODS = _methods(
        {
            "episodes": 7000,
            "population": 12,
            "mutation_size": 0.7,
            "optimiser": "sgd",
            "learning_rate": 0.9,
            "weight_decay": 0.03,
            "standardise": "on",
            "validation_games": 20,
        },
        {},
    )

    def own_methods(self) -> dict[str, MethodEntry]:
        return self._METHODS

    def implied_by(self, given: Mapping[str, object]) -> dict[str, object]:
        """The run's seed is the cycle's only if there is a cycle."""
        schedule = options_of(RobotRules)["schedule"]
        cycles = schedule.read(given.get("schedule", schedule.default)) == "cycle"
        return {} if cycles else {"cycle_seed": RobotRules().cycle_seed}

    def defaults(self) -> dict[str, object]:
        return {
            "episodes": 60,
            "vote": "none",
            "symmetry": "mirror",
            "gamma": 0.4,
            "capriciousness": 0.5,
            "maturity": 5,
            "mutation_size": 0.1,
        }


class FruitWorld(_ForagingWorld[FruitRules]):
    name = "fruit"
    title = "Fruit"
    rules = FruitRules
    view = "fruit"
    live = ("rewards",)
    _METHODS = _methods({"episodes": 300}, {"reward_sensor": "on"})

    def own_methods(self) -> dict[str, MethodEntry]:
        return self._METHODS

    def defaults(self) -> dict[str, object]:
        return {"episodes": 60, "vote": "none", "bias": "off"}
