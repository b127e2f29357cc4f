"""An agent: all that it takes to play, and for a champion, where it came from."""

import html
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct, structs

from ai.brains import Brain, Script
from ai.settings import Voting
from game.options import (
    refuse_inert,
    refuse_overruled,
    refuse_unknown,
    revised,
    values_of,
)
from game.refusal import Refusal
from game.worlds.registry import find_world
from game.worlds.world import Match, Opponent, Rules, World

if TYPE_CHECKING:
    from ai.task import Policy

CHAMPION_FILE = "champion.json"


Colour = Literal["crimson", "azure", "forest", "violet", "amber", "sable"]
Emblem = Literal["eagle", "sun", "tower", "bolt", "moon", "star"]


class Banner(Struct, frozen=True):
    colour: Colour = "crimson"
    emblem: Emblem = "eagle"


class Agent(Struct, frozen=True, kw_only=True, dict=True):
    world: str
    method: str | None = None
    seed: int | None = None
    step: int | None = None  # the generation or episode that found it
    trained_for: int | None = None  # the steps of its run, of which it was the best
    validation_score: float | None = None
    test_score: float | None = None
    drill: dict[str, float] | None = None  # what was rewarded, in training and in validation
    banner: Banner | None = None  # of a team that a user has named and kept
    rules: Rules
    voting: Voting
    network: Brain

    def __repr__(self) -> str:
        return f"<Agent: {self.summary}>"

    def _repr_html_(self) -> str:
        """For a notebook."""
        from game.figures.style import inline  # slow to import

        if isinstance(self.network, Script):
            return f"<p>{html.escape(self.summary)}</p>"
        return f"<p>{html.escape(self.summary)}</p>{inline(self.drawing())}"

    @property
    def summary(self) -> str:
        brain = self.network
        if isinstance(brain, Script):
            return f"{brain.name}, a script for {self.world}"
        parts = [self.world, self.method, str(self.voting)]
        parts.append(f"{brain.inputs} inputs, {brain.units} hidden units, {brain.outputs} outputs")
        if self.test_score is not None:
            parts.append(f"test score {self.test_score:.3f}")
        return ", ".join(filter(None, parts))

    @property
    def history(self) -> Any:
        """Of the run that has just found it, a row for each step."""
        if "_history" not in vars(self):
            raise AttributeError("this agent was not just trained; use api.history(run_folder)")
        return vars(self)["_history"]

    def drawing(self) -> bytes:
        """Its network, as SVG."""
        from game.figures.network import network_figure  # slow to import
        from game.figures.style import file_of

        assert not isinstance(self.network, Script)
        sensors, actions = self.home.names_in(self.network)
        return file_of(network_figure(self.network, self.summary, sensors, actions), "svg")

    @property
    def home(self) -> World[Any]:
        return find_world(self.world)

    @property
    def can_vote(self) -> bool:
        return self.home.can_vote(self.network)

    @property
    def conditions(self) -> str:
        """How its games differ from the world's usual ones, to be said beside its score."""
        return ", ".join(self.home.conditions(self.rules))

    def policy(self) -> "Policy":
        """This agent as `act(observation, info=None)`. Call `act.reset()` before each episode."""
        return self.home.policy(self.rules, self.voting, self.network)

    def match(self, key: int) -> Match[Any]:
        """The game of a key, to be played step by step."""
        return self.home.match(self.rules, self.voting, self.network, int(key))

    def changed(self, values: Mapping[str, object]) -> "Agent":
        """The same brain under other rules or voting, where its scores no longer hold."""
        refuse_unknown(values, (Voting, type(self.rules)), self.world)
        rules, voting = revised(self.rules, self.voting, values)
        self.home.check_voting(voting, self.network)
        self.home.check_lookahead(voting, self.network)
        if (rules, voting) == (self.rules, self.voting):
            return self
        return self._unscored(rules=rules, voting=voting)

    def as_asked(self, values: Mapping[str, object]) -> "Agent":
        """As `changed`, for settings that a user gave: one without effect is refused."""
        changed = self.changed(values)
        refuse_overruled(values, changed.rules)
        reasons = changed.voting.inert() | changed.rules.inert()
        if isinstance(self.network, Script):
            reasons |= dict.fromkeys(("vote", "symmetry"), "on a script, which has no network")
        before, after = (values_of(agent.rules, agent.voting) for agent in (self, changed))
        refuse_inert(values, reasons, after, before)
        return changed

    def as_opponent(self, name: str) -> Opponent:
        if not self.home.has_opponents:
            raise Refusal(f"{name} plays in {self.world}, which has no second side; name an army")
        return Opponent(self.network, self.voting, short_name(name))

    def against(self, name: str, other: "Agent") -> "Agent":
        """In a world with two sides: this agent, with another as its opponent."""
        return self.changed({"versus": other.as_opponent(name)})

    def in_task(self, task: World[Any] | None) -> "Agent":
        """This agent in the outside task that the user has named, which may be a new version."""
        if task is None or task.name == self.world:
            return self
        if not self.home.runs_python:
            raise Refusal(f"a {self.world} agent cannot play in {task.name}; leave the task out")
        return self._unscored(world=task.name)

    def has_seen(self, rules: Rules) -> bool:
        """Whether games under these rules repeat the task that it was trained on."""
        return self.method is not None and rules.repeats(self.rules)

    def on_unseen(self) -> "Agent":
        """This agent on a task that no agent can have memorised."""
        return self.changed(self.rules.unseen())

    def beside(self, other: "Agent") -> "Agent":
        """This agent under another's rules, so that both can play the same game."""
        if self.world != other.world:
            raise Refusal(f"a {self.world} agent cannot play in {other.world}; choose another")
        return self.changed(structs.asdict(other.rules))

    def _unscored(self, **changes: Any) -> "Agent":
        return structs.replace(self, validation_score=None, test_score=None, **changes)


def script_agent(world: World[Any], script: Script) -> Agent:
    return Agent(world=world.name, rules=world.usual_rules(), voting=Voting("none"), network=script)


def short_name(name: str) -> str:
    """A built-in name as it is, or the own name of a file or a run folder."""
    if name.startswith("gym:"):
        return name
    path = Path(name)
    if path.name == CHAMPION_FILE:
        return path.parent.name or name
    return path.name.removesuffix(".json") or name
