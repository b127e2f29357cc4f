"""What the codes of all games share: reading one that was passed on, and naming teams and maps."""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Container
from typing import Any

import msgspec

from ai.brains import Graph, Layered, Network, is_file
from ai.settings import Voting
from game.agent import Agent, short_name
from game.options import options_of
from game.refusal import Refusal
from game.storage.agents import list_agents, open_built_in
from game.storage.maps import list_maps
from game.worlds.hexes.maps import Map

CUSTOM = " (custom)"


def true_name(name: str, opponent: Agent, ladder: Container[str]) -> str:
    """Only a shipped team under the usual rules, at any length, may bear a name from the ladder."""
    name = short_name(name)
    if name not in ladder:
        return name
    real = open_built_in(name).changed({"turns": opponent.rules.length})
    played = [(agent.network, agent.voting, agent.rules) for agent in (real, opponent)]
    return name if played[0] == played[1] else name + CUSTOM


def cleaned(typed: str) -> str:
    """Chat programs add spaces, quotes, hyphens and unseen marks, and may make x a times sign."""
    text = unicodedata.normalize("NFKC", typed).lower().replace("×", "x")
    return re.sub(r"[^a-z0-9.]", "", text)


def check_of(text: str) -> str:
    """The three signs that end a code, and catch a mistake in it."""
    return _digest(text.encode())[:3]


def mistyped(typed: str) -> Refusal:
    return Refusal(f"{typed[:60]!r} is not a game's code, or has a mistake in it; check each sign")


def refuse_program(agent: Agent, seed: int) -> None:
    if is_file(agent.network):
        raise Refusal(f"A code cannot carry a Python file. Send it, and the seed {seed}.")


def map_of(mark: str) -> Map:
    """One of the user's maps, or the one on which a team of theirs was drilled."""
    drilled_on = [getattr(agent.rules, "map", None) for agent in list_agents().values()]
    for drawn in (*list_maps().values(), *drilled_on):
        if drawn and str(drawn) == mark:
            return drawn
    raise Refusal("you lack that code's map; ask for its file, and drop that on the Library")


def team_of(mark: str, world: str, looks_ahead: bool) -> tuple[str, Agent]:
    """By its fingerprint, which covers the voting too. That may not be the team's own."""
    choices = [options_of(Voting)[name].choices for name in ("vote", "symmetry")]
    agents = [pair for pair in list_agents().items() if pair[1].world == world]
    for name, agent in sorted(
        agents, key=lambda pair: bool(pair[1].voting.lookahead) != looks_ahead
    ):
        for voting in itertools.starmap(Voting, itertools.product(*choices)):
            voter = msgspec.structs.replace(agent, voting=voting)
            if fingerprint(voter) == mark:
                return name, voter
    raise Refusal("you lack that code's team; ask for its file, and drop that on the Library")


def fingerprint(agent: Agent) -> str:
    """Of a fixed layout, so that a code outlives any change to the files' format."""
    brain: Any = agent.network
    if isinstance(brain, Layered):
        fields = {"weights": brain.weights, "rectified": brain.activation == "rectified"}
        brain = {"kind": "layered", **_sizes_of(brain), **fields}
    elif isinstance(brain, Graph):
        unused = {"recurrent": False, "q": None, "adaptation": None, "appraises": False}
        brain = {"kind": "graph", **_sizes_of(brain), "links": brain.links, **unused}
    voting = {"vote": agent.voting.vote, "symmetry": agent.voting.symmetry}
    return _digest(msgspec.json.encode((brain, voting)))[:8]


def _sizes_of(network: Network) -> dict[str, object]:
    return {"inputs": network.inputs, "hidden": network.hidden, "outputs": network.outputs}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
