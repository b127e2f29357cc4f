"""A game in a person's hands: their commands, the preview of the turn, and the rival to beat."""

from typing import Any

from ai.settings import Voting
from game.play import alerts, raid
from game.play.orders import (
    HOLD,
    NETWORK,
    Moves,
    carried_back,
    carried_over,
    move_legions,
    moves_between,
    warband_choices,
)
from game.play.saves import Order, Plan, Save, judge
from game.refusal import Refusal
from game.training.evaluation import game_keys
from game.worlds.hexes.grid import Cell, distance, length
from game.worlds.legion.position import Position, make_team
from game.worlds.legion.replay import Replay, Turn, replay_of, turn_of, units_at
from game.worlds.legion.teams import Team


class Contest:
    """Can be drawn as a replay is, with the turn to come as a last turn in which nobody moves."""

    def __init__(self, save: Save) -> None:
        self.save, self.challenge = save, save.challenge
        self.rules = self.challenge.rules
        self.raid = save.mode == "raid"
        self.length = self.rules.turns
        self.shows_arrivals = bool(save.mission) and not self.raid
        key = self.key = int(game_keys(save.seed, 1)[0])
        self._position = Position(self.rules, key)
        self._teams: dict[Voting, Team] = {}
        self.cities, self.legions = self._position.cities, self._position.legions
        self.gate_word = raid.gate_word(self.rules)
        self._land = set(self.rules.land)
        self._all_gates = raid.gates_of(self.rules, self.cities)
        if save.played:
            try:
                self.replay().check_moves()
            except ValueError as error:
                raise Refusal(f"that game is damaged: {error}") from error
        self.rival = self._make_rival(key)
        # Compile now, on the thread that makes the contest, so that no move holds up a frame.
        self._position.decide(self._team, 0, 0)
        self._position.march(0, self.legions[0])
        self._position.by_distance([], self.legions[0])
        self._refresh()

    @property
    def turn(self) -> int:
        return len(self.save.played)

    @property
    def voting(self) -> Voting:
        return self.save.votings[-1]

    @property
    def own_units(self) -> list[Cell]:
        if self.raid:
            return [cell for cell in self.now.barbarians if cell not in self.cities]
        return self.now.legions[: self.challenge.commanded]

    @property
    def idle_units(self) -> list[Cell]:
        return [] if self.raid else [cell for cell in self.own_units if cell not in self.orders]

    @property
    def threatened(self) -> dict[Cell, Cell]:
        """The cities that warbands enter if the turn ends now, each with where its one stands."""
        moves = self.preview.warbands.items()
        return {end: start for start, end in moves if end in self.cities and end != start}

    @property
    def shown_steps(self) -> dict[Cell, Cell]:
        """The legions' steps, but for those left to the network, which would be free hints."""
        hidden = {cell for cell, order in self.orders.items() if order.kind == "network"}
        return {start: end for start, end in self.preview.legions.items() if start not in hidden}

    def command(self, unit: Cell, cell: Cell) -> None:
        """Hold there, hunt the warband there, or go there."""
        self._check_on_map(cell)
        if cell == unit:
            self.give(unit, HOLD)
        elif not self.raid and cell in self.now.barbarians:
            self.give(unit, Order("hunt", cell))
        elif self.raid and cell in self.now.legions and cell not in self.cities:
            raise Refusal("A warband cannot attack a legion. Send it to a free cell or a city.")
        elif not self.raid and self._blocked(unit, cell):
            raise Refusal(
                "Another legion will be there: a cell holds one unit. Move that one first."
            )
        else:
            self.give(unit, Order("go", cell))

    def guard(self, unit: Cell) -> None:
        """Its own city, or else the nearest one that no other legion holds or heads for."""
        others = {order.cell or at for at, order in self.orders.items() if at != unit}
        others |= set(self.now.legions) - {unit}
        free = [city for city in self.cities if city == unit or city not in others]
        if not free:
            raise Refusal("No city needs another guard. Send this legion hunting.")
        self.give(unit, Order("guard", self._position.by_distance(free, unit)[0]))

    def give(self, unit: Cell, order: Order | None) -> None:
        if unit not in self.own_units:
            held = self.raid and unit in self.now.barbarians
            raise Refusal(
                "A warband never leaves a city." if held else "That is not yours to command."
            )
        kept = [pair for pair in self.save.orders if pair[0] != unit]
        self.save.orders = kept + ([(unit, order._replace(since=self.turn))] if order else [])
        self._refresh()

    def set_gate(self, cell: Cell) -> None:
        self._check_on_map(cell)
        place = self.gate_word
        if cell not in self._all_gates and cell not in self.cities:
            raise Refusal(f"Warbands come from outside. Choose {place}.")
        if cell not in self.gates:
            raise Refusal(f"That cell is taken. Choose {place} that is free.")
        orders = self.save.orders
        self.save.orders = [(cell if at == self.now.arrival else at, order) for at, order in orders]
        self.save.gate = cell
        self._refresh()

    def hint(self, unit: Cell) -> Cell:
        """Where the network would take a legion, once the earlier ones have moved."""
        self.save.assisted = True
        legion = self.now.legions.index(unit)
        self._try([*self._legions_orders()[:legion], NETWORK])
        return self._position.legions[legion]

    def follow(self, unit: Cell, hinted: Cell) -> None:
        self.give(unit, HOLD if hinted == unit else Order("go", hinted))

    def switch_voting(self, voting: Voting) -> None:
        self.save.votings[-1] = voting
        self.save.assisted = True
        self._refresh()

    def end_turn(self) -> None:
        """What the preview showed now happens."""
        save, moves = self.save, self.preview
        if self.raid and self.gates and not save.gate:
            raise Refusal(f"First choose where your warbands arrive: {self.gate_word}.")
        legions, warbands = list(moves.legions.values()), list(moves.warbands.values())
        save.plans.append(Plan(save.orders, save.gate))
        save.played.append(turn_of(self.now.arrivals, legions, warbands, moves.pillage))
        save.votings.append(self.voting)
        save.orders = carried_over(self.orders, moves, [] if self.raid else self.cities)
        self._refresh()

    def undo(self) -> None:
        save = self.save
        if not save.played or save.result:
            raise Refusal("There is no turn to take back.")
        last = save.played.pop()
        save.votings.pop()
        save.assisted |= not save.mission  # whose every turn could be played again anyway
        if save.plans:
            self.take_up(save.plans.pop())
        else:
            moves = moves_between(self._start_of_turn(last.arrivals), last)
            self.take_up(carried_back(Plan(save.orders, save.gate), moves))

    def take_up(self, plan: Plan) -> None:
        self.save.orders, self.save.gate = plan
        self._refresh()

    def attention(self) -> str:
        return alerts.alert(self)

    def replay(self) -> Replay:
        return replay_of(self.rules, self.cities, self.legions, self.save.played)

    @property
    def _team(self) -> Team:
        if self.voting not in self._teams:
            self._teams[self.voting] = make_team(
                self.rules, self.voting, self.save.opponent.network
            )
        return self._teams[self.voting]

    def _make_rival(self, key: int) -> Any:
        """A match that keeps pace with a duel; otherwise the whole game to beat."""
        if self.raid:
            return raid.par(self.rules, self.save.opponent, key)
        match = self.save.opponent.match(key)
        if self.save.mode != "duel":
            return match.replay()
        for turn, voting in enumerate(self.save.votings):
            match.revise(self.rules, voting, turn)
        return match

    def _refresh(self) -> None:
        """Work out all that follows from the save."""
        save = self.save
        self.now = self._start_of_turn(self._arrivals())
        self.turns = [*save.played, self.now][: self.length]
        own = set(self.own_units)
        self.orders = {
            at: order for at, order in save.orders if at in own and (order.cell or at) in self._land
        }
        pillage = self._try(self._legions_orders())
        position = self._position
        after = Turn(None, position.legions, position.warbands, pillage)
        self.preview: Moves = moves_between(self.now, after)
        self.coming = position.coming_after(self.turn) if self.shows_arrivals else []
        if save.mode == "duel":
            self.rival.revise(self.rules, self.voting, self.turn)
            self.rival.play_to(self.turn + 1)
        if self.turn == self.length:
            save.result = judge(save.played, self.rival.turns, more_is_better=self.raid)

    def _arrivals(self) -> list[Cell]:
        legions, warbands = units_at(self.legions, self.save.played, self.turn)
        units = legions + warbands
        gate = self.save.gate
        self.gates = (
            self._all_gates if self.rules.gates else raid.free_gates(self._all_gates, units)
        )
        if self.raid:
            return raid.arrivals_at(gate, self._all_gates, units, self.rules) if gate else []
        self._position.place(legions, warbands)
        return self._position.arrive(self.turn) if self.turn < self.length else []

    def _start_of_turn(self, arrivals: list[Cell]) -> Turn:
        legions, warbands = units_at(self.legions, self.save.played, self.turn)
        return turn_of(arrivals, legions, warbands + arrivals, 0)

    def _legions_orders(self) -> list[Order]:
        own = self.now.legions[: self.challenge.commanded]
        return [
            self.orders.get(cell, HOLD) if cell in own else NETWORK for cell in self.now.legions
        ]

    def _try(self, orders: list[Order]) -> int:
        """From the position as it is now, the first legions carry out these orders."""
        self._position.place(self.now.legions, self.now.barbarians)
        if self.raid:
            self._position.order_warbands(warband_choices(self.orders, self._position))
        return move_legions(self._position, orders, self._team, self.turn)

    def _blocked(self, unit: Cell, cell: Cell) -> bool:
        self._try(self._legions_orders()[: self.now.legions.index(unit)])
        held = self.orders.get(cell, NETWORK).kind == "hold"
        return held or (distance(unit, cell) == 1 and cell in self._position.legions)

    def _check_on_map(self, cell: Cell) -> None:
        if length(*cell) > self.rules.radius:
            raise Refusal("That is outside the province.")
        if cell not in self._land:
            raise Refusal("Nothing can cross a mountain.")
