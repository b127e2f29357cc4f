"""One entrant's games, or in Battle those of one pair. Any machine may play them."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct, structs

from ai.brains import Brain
from ai.settings import Voting
from game.agent import Agent
from game.storage.files import encode
from game.tournaments.entrants import Code, Entrant
from game.tournaments.guest import Fault
from game.tournaments.host import Forfeit, Host
from game.tournaments.limits import Limits
from game.worlds.programs import stand_in
from game.worlds.registry import find_world
from game.worlds.world import Opponent

MOST_FATAL = 2  # faults that end a file's process, after which it plays no more of the bout


class Bout(NamedTuple):
    world: str
    rules: Any
    keys: list[int]
    limits: Limits
    entrants: tuple[Entrant, ...]


class Outcome(Struct):
    """By game. In Battle each map is two, with the first entrant as Red and then as Blue."""

    figures: list[float | None]  # the score, or the first entrant's lead; None if it was forfeited
    forfeits: dict[int, tuple[Literal[0, 1], str]] = {}  # by game: which of the entrants, and why
    was_cut_short: bool = False  # whether a file's process ended too often


class Played(NamedTuple):
    outcome: Outcome
    replays: dict[str, bytes]  # of the "highest" and of the "lowest" figure


_Game = tuple[float, Callable[[], bytes]]  # its figure, and a function for its replay


def play(bout: Bout) -> Played:
    with contextlib.ExitStack() as stack:
        hosts = {
            place: stack.enter_context(contextlib.closing(Host(entrant.player, bout.limits)))
            for place, entrant in enumerate(bout.entrants)
            if isinstance(entrant.player, Code)
        }
        if not hosts:
            return _play_compiled(bout)
        if len(bout.entrants) == 1:
            games = [functools.partial(_solo, bout, hosts[0], key) for key in bout.keys]
        else:
            games = [functools.partial(_battle, bout, hosts, *each) for each in _battles(bout)]
        return _play_each(games, hosts)


def _play_each(games: Sequence[Callable[[], _Game]], hosts: dict[int, Host]) -> Played:
    outcome, replays, extremes = Outcome([]), {}, dict[str, float]()
    places: dict[Host, Any] = {host: place for place, host in hosts.items()}
    fatal: list[tuple[Literal[0, 1], str]] = []
    for number, game in enumerate(games):
        outcome.figures.append(None)
        if outcome.was_cut_short:
            outcome.forfeits[number] = fatal[-1]
            continue
        try:
            figure, replay = game()
            for name, pick in (("highest", max), ("lowest", min)):
                if name not in extremes or pick(figure, extremes[name]) != extremes[name]:
                    extremes[name], replays[name] = figure, replay()
            outcome.figures[number] = figure
        except Forfeit as forfeit:
            outcome.forfeits[number] = places[forfeit.host], forfeit.fault.reason
            if forfeit.fault.is_fatal:
                fatal.append(outcome.forfeits[number])
                deaths = sum(place == places[forfeit.host] for place, _ in fatal)
                outcome.was_cut_short = deaths >= MOST_FATAL
    return Played(outcome, replays)


def _solo(bout: Bout, host: Host, key: int) -> _Game:
    host.open(key)
    if not host.is_prepared:
        host.ask("prepare", bout.world, bout.rules)
        host.is_prepared = True
        host.open(key)  # so that the file's chance is the same as in any other game
    return host.ask_in_time("play", bout.world, bout.rules, key), lambda: host.ask("replay")


def _battles(bout: Bout) -> list[tuple[int, int]]:
    """Each one's key, and the first entrant's side."""
    return [(key, side) for key in bout.keys for side in range(2)]


def _battle(bout: Bout, hosts: dict[int, Host], key: int, side: int) -> _Game:
    with contextlib.ExitStack() as stack:
        armies: list[tuple[Voting, Brain]] = []
        for place in (side, 1 - side):  # Red, and then Blue
            player = bout.entrants[place].player
            if isinstance(player, Agent):
                armies.append((player.voting, player.network))
            else:
                opener = functools.partial(_open_army, hosts[place], key)
                armies.append((Voting("none"), stack.enter_context(stand_in(opener))))
        rules = structs.replace(bout.rules, versus=Opponent(armies[1][1], armies[1][0]))
        replay: Any = find_world(bout.world).match(rules, *armies[0], key).replay()
    names = tuple(bout.entrants[place].name[:300] for place in (side, 1 - side))
    return replay.turns[-1][-1].lead(side), lambda: encode(structs.replace(replay, names=names))


def _open_army(host: Host, key: int) -> Any:
    program = host.open(key)
    if program.sensors == "keen":
        raise Forfeit(host, Fault('it asks for sensors that Battle lacks; use "near" or "wide"'))
    return program


def _play_compiled(bout: Bout) -> Played:
    """Only the two games that are kept are played again, move by move."""
    import numpy as np

    from game.training.evaluation import evaluate

    agents = [entrant.player for entrant in bout.entrants if isinstance(entrant.player, Agent)]
    agent, keys = structs.replace(agents[0], rules=bout.rules), np.array(bout.keys)
    if len(agents) == 1:
        figures = evaluate(agent, keys).scores
    else:
        agent = agent.against("rival", agents[1])
        task: Any = agent.home.task(agent.rules, agent.voting)
        figures = task.leads(agent.network, keys).ravel()

    def replay_of(game: int) -> bytes:
        if len(agents) == 1:
            return encode(agent.match(bout.keys[game]).replay())
        return _battle(bout, {}, *_battles(bout)[game])[1]()

    replays = {
        "highest": replay_of(int(figures.argmax())),
        "lowest": replay_of(int(figures.argmin())),
    }
    return Played(Outcome(figures.astype(float).tolist()), replays)
