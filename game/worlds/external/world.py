"""Any Gymnasium environment as a `World`. Making one runs none of its code."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ai.brains import Brain, Graph, Layered, Network, Script
from ai.settings import Voting
from game.options import values_of
from game.refusal import Refusal
from game.worlds import methods, world
from game.worlds.external import sources
from game.worlds.external.records import Replay, Rules
from game.worlds.methods import MethodEntry
from game.worlds.programs import open_program
from game.worlds.wiring import WorldWiring

if TYPE_CHECKING:
    from ai.task import Policy
    from game.worlds.external.probe import Findings
    from game.worlds.external.symmetry_check import SymmetryVerdict
    from game.worlds.external.task import GymTask

_NEAT = {"population": 50, "maturity": 2, "mutation_size": 0.5, "add_node": 0.1, "add_link": 0.3}
_EVOLVED_Q = _NEAT | {"alpha": 0.1, "gamma": 0.9, "epsilon": 0.01, "outputs": "linear"}
_LONE_Q = {
    "alpha": 0.5,
    "gamma": 0.98,
    "outputs": "linear",
    "error_discount": 1,
    "rehearsals": 4,
    "training_ticks": 300_000,
}
# Where each tick pays the most until the episode is lost, a quick rate would fall to 0 at once.
_STEADY = {"capriciousness": 0.002}
_METHODS = {
    "best": methods.CMA_ES,
    "esp": replace(
        methods.ESP,
        defaults={"population": 30, "hidden": 5, "initial_spread": 1.5, "mutation_size": 0.8},
    ),
    "rtneat": replace(methods.RTNEAT, defaults=_NEAT),
    "rtneat-q": replace(methods.RTNEAT_Q, defaults=_EVOLVED_Q),
    "rtneat-qwalr": replace(methods.RTNEAT_QWALR, defaults=_EVOLVED_Q),
    "q": replace(methods.Q, defaults=_LONE_Q),
    "qwalr": replace(methods.QWALR, defaults=_LONE_Q | _STEADY),
}
_VECTOR_POPULATION = 256  # a vector's step costs about the same for any number up to this


class ExternalWorld(world.World[Rules]):
    rules = Rules
    replay = Replay
    view = "external"
    scripts = ("random",)
    live = ("vote",)
    validation_games = 32
    scores_first_guess = False
    scores_saturate = True
    runs_python = True

    def __init__(self, name: str) -> None:
        self.name, self.title = name, name.removeprefix("gym:")
        self.kind = "Gymnasium" if name.startswith("gym:") else "your own"

    def __reduce__(self) -> tuple[object, ...]:
        """A worker gets the right to run the task along with it."""
        return _admitted, (self.name, self.source)

    @property
    def source(self) -> sources.Source:
        return sources.find(self.name)

    @property
    def findings(self) -> "Findings":
        from game.worlds.external.probe import probe

        return probe(self.name, self.source)

    @property
    def task_flag(self) -> str:
        source = self.source
        if isinstance(source, sources.InFile):
            return f"{source.path}:{source.attribute}"
        return self.name if self.name.count(":") > 1 else ""

    def own_methods(self) -> dict[str, MethodEntry]:
        return _METHODS

    def defaults(self) -> dict[str, object]:
        return {"training_ticks": 2_000_000, "vote": "none", "ticks": self.findings.length}

    def defaults_for(self, method: str) -> dict[str, object]:
        values, findings = super().defaults_for(method), self.findings
        if method == "best" and findings.vectorised:
            values["population"] = _VECTOR_POPULATION
        if method in ("q", "qwalr") and findings.interface.observed == "number":
            values["hidden"] = 0  # which makes it a table
        if method == "neat-python" and "CartPole" in self.name:
            values |= {"example": "pole", "population": 250}
        return values

    def conditions(self, rules: Rules) -> list[str]:
        """The usual length is the task's own, which only its code knows."""
        return [] if rules == Rules() else [f"up to {rules.ticks:,} ticks"]

    def task(self, rules: Rules, voting: Voting) -> "GymTask":
        from game.worlds.external.task import GymTask

        return GymTask(self.name, self.source, rules.ticks, voting)

    def match(self, rules: Rules, voting: Voting, brain: Brain, key: int) -> world.Match[Rules]:
        from game.worlds.external.match import Match

        return Match(self.name, self.source, rules, voting, brain, key)

    def policy(self, rules: Rules, voting: Voting, brain: Brain) -> "Policy":
        from game.worlds.external.policy import GymPolicy, RandomPolicy

        if isinstance(brain, Script):
            return (
                open_program(brain)
                if brain.is_file
                else RandomPolicy(self.findings.interface.actions)
            )
        assert brain.interface
        nested = brain.interface.observed == "nested"
        return GymPolicy(brain, voting, self.findings.observation_space if nested else None)

    def wiring(self, network: Network) -> WorldWiring:
        assert network.interface
        return WorldWiring(network.interface.symmetry)

    def plays_in_python(self, brain: Brain) -> bool:
        return isinstance(brain, Script)

    def usual_rules(self) -> Rules:
        return Rules(self.findings.length)

    def can_vote(self, brain: Brain | None = None) -> bool:
        if isinstance(brain, Script):
            return False
        interface = brain.interface if brain else self.findings.interface
        return bool(interface and interface.views)

    def check_voting(self, voting: Voting, brain: Brain | None = None) -> None:
        if voting.vote == "none" or isinstance(brain, Script):
            return
        if not self.can_vote(brain):
            raise Refusal(
                f"{self.title} declares no symmetry to vote on; set vote to none, "
                "or give the environment a symmetry as docs/your-task.md shows"
            )
        interface = brain.interface if brain else self.findings.interface
        assert interface
        if voting.vote == "dvb" and interface.continuous:
            raise Refusal("continuous actions are averaged, not counted; set vote to cvb")
        symmetry = interface.symmetry
        try:
            views = symmetry.only(symmetry.voters(voting))
            views.check_fit(len(interface.means), interface.actions.outputs, interface.continuous)
        except ValueError as error:
            raise Refusal("that symmetry has no mirror pair; set symmetry to full") from error

    def settings_of(self, network: Network) -> dict[str, object]:
        if isinstance(network, Layered):
            return {"hidden": max(network.layers, default=0), "layers": len(network.layers) or 1}
        assert isinstance(network, Graph)
        learning = values_of(*filter(None, (network.q, network.adaptation)))
        if network.q and not network.q.alpha:  # a lone learner's champion, which only acts
            del learning["alpha"], learning["epsilon"]
        return {"hidden": network.hidden} | learning

    def check_symmetry(self) -> "SymmetryVerdict":
        from game.worlds.external import probe, symmetry_check

        self.check_voting(Voting("cvb"))
        interface, task = self.findings.interface, self.task(self.usual_rules(), Voting("none"))
        with task.guarded():
            sample = probe.random_transitions(
                task.make_environment(),
                interface.actions,
                symmetry_check.SAMPLE_TICKS,
                symmetry_check.episode_ticks(task.length),
            )
        return symmetry_check.judge(interface, sample)


def _admitted(name: str, source: sources.Source) -> ExternalWorld:
    sources.admit(name, source)
    return ExternalWorld(name)
