"""Legion II for PettingZoo. Legions move in turn, and all are paid minus each turn's pillage."""

import functools
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from pettingzoo import AECEnv

from ai.brains import Layered
from ai.compiled import Array, Bound, exposed
from ai.mlp import SIGNAL_BITS
from ai.rng import fold_in
from game.envs.common import (
    Games,
    ResetNeeded,
    checked_render_mode,
    close_display,
    picture,
    rules_of,
    show,
)
from game.refusal import Refusal
from game.storage.agents import Agent
from game.worlds.hexes.grid import ACTIONS, SENSORS
from game.worlds.legion import stepping, teams
from game.worlds.legion.position import Position
from game.worlds.legion.replay import Turn
from game.worlds.legion.rules import TIE_DRAWS
from game.worlds.legion.scoring import make_team
from game.worlds.legion.sensors import MAX_SLICE, READING_OF_SENSOR, READINGS

_CHOICES = range(ACTIONS)
_vote = exposed(teams.vote)


def make_spaces() -> tuple[Any, Any]:
    return spaces.Box(0, MAX_SLICE, (SENSORS,), np.float32), spaces.Discrete(ACTIONS)


def picture_of(rules: Any, now: Position) -> Array:
    turns = [Turn(None, now.legions, now.warbands, 0)] * 2
    still = SimpleNamespace(
        rules=rules, cities=now.cities, legions=now.legions, turns=turns, length=2
    )
    return picture("legion", still, 1)


class LegionEnv(AECEnv):
    """`score` is the game's so far, as `evaluate` counts it."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "legion_v0",
        "render_modes": ["human", "rgb_array"],
        "render_fps": 4,
        "is_parallelizable": False,
    }

    def __init__(self, render_mode: str | None = None, **settings: object) -> None:
        super().__init__()
        self.rules = rules_of("legion", settings)
        self.render_mode = checked_render_mode(render_mode, self.metadata)
        self.np_random: np.random.Generator | None = None
        self.possible_agents = names = [f"legion_{number}" for number in range(self.rules.legions)]
        self.observation_spaces = {name: make_spaces()[0] for name in names}
        self.action_spaces = {name: make_spaces()[1] for name in names}
        self._games, self._sensors = Games(), np.zeros(SENSORS, np.float32)
        self.agents: list[str] = []

    @property
    def score(self) -> float:
        return self.rules.score(self._pillage)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None or self.np_random is None:
            self.np_random = seeding.np_random(None if seed is None else int(seed))[0]
        self._key = int(self._games.next(self.np_random, seed)[0])
        self._turn = self._legion = self._pillage = 0
        self._position = Position(self.rules, self._key)
        self._position.arrive(0)
        fixed = *self._position.records, np.zeros(READINGS, np.int16), self._sensors
        self._step = Bound(stepping.step, (*fixed, self._key), later=(0, 0, 0))
        stepping.observe(*fixed, 0)
        self.agents = names = list(self.possible_agents)
        self.agent_selection: str = names[0]
        self._nothing = dict.fromkeys(names, 0.0)
        self.rewards, self._cumulative_rewards = dict(self._nothing), dict(self._nothing)
        self.terminations, self.truncations = (
            dict.fromkeys(names, False),
            dict.fromkeys(names, False),
        )
        self.infos = {
            name: {"legion": n, "game": self._key, "turn": 0} for n, name in enumerate(names)
        }

    def observe(self, agent: str) -> Array:
        legion = self.possible_agents.index(agent)
        return self._sensors.copy() if legion == self._legion else self._position.sense(legion)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded
        name, legion = self.agent_selection, self._legion
        if self.truncations[name]:
            self._was_dead_step(action)
            return
        if (chosen := int(action)) != action or chosen not in _CHOICES:
            raise ValueError(f"there is no action {action}")
        pillage = self._step(self._turn, legion, chosen)
        self._cumulative_rewards[name], self.rewards = 0.0, self._nothing.copy()
        self._legion = legion = (legion + 1) % len(self.agents)
        if not legion:
            self._turn, self._pillage = self._turn + 1, self._pillage + pillage
            self.rewards = dict.fromkeys(self.agents, -float(pillage))
            self._accumulate_rewards()
            if self.render_mode == "human":
                self.render()
            if self._turn == self.rules.turns:
                self.truncations = dict.fromkeys(self.agents, True)
        self.agent_selection = name = self.agents[legion]
        self.infos[name] = {"legion": legion, "game": self._key, "turn": self._turn}

    def render(self) -> Array | None:
        if not self.render_mode:
            return None
        if self.np_random is None:
            raise ResetNeeded
        frame = picture_of(self.rules, self._position)
        if self.render_mode == "rgb_array":
            return frame
        show(frame, self.metadata["render_fps"])
        return None

    def close(self) -> None:
        if self.render_mode == "human":
            close_display()


def policy(agent: Agent) -> Callable[[Array, Mapping[str, int]], int]:
    """An ESP team as a function of an observation and its info, which settles tied votes."""
    if not isinstance(agent, Agent):
        raise Refusal("policy takes an agent, as api.load gives one")
    if not isinstance(agent.network, Layered) or agent.network.inputs != SENSORS:
        raise Refusal("only a team of ESP can act on this environment's observations")
    return functools.partial(_act, make_team(agent.rules, agent.voting, agent.network))


def _act(team: teams.NetworkTeam, observation: Array, info: Mapping[str, int]) -> int:
    if np.shape(observation) != (SENSORS,):
        raise ValueError(f"an observation has {SENSORS} sensors")
    team.network.inputs[READING_OF_SENSOR] = np.rint(np.multiply(observation, 1 << SIGNAL_BITS))
    return _vote(team, info["legion"], fold_in(fold_in(info["game"], TIE_DRAWS), info["turn"]))
