"""A game in a person's hands: standing orders, their preview, and the yardstick to beat.

Orders are kept by the cell of their unit, and move with it.
"""

from typing import Any, NamedTuple

from ai.rng import fold_in
from ai.settings import Voting
from game.play.saves import Order, Plan, Save, judge
from game.refusal import Refusal
from game.training.evaluation import game_keys, start_match
from game.worlds.hexes.grid import STAY, Cell, cells_within, distance, length, neighbours
from game.worlds.legion.position import Position
from game.worlds.legion.replay import Replay, Turn, replay_of, units_at
from game.worlds.legion.scoring import make_team
from game.worlds.legion.teams import Team

HOLD, NETWORK = Order("hold"), Order("network")
_PATIENCE = 6  # turns that an order may bring nothing before it is brought up
_GATE_DRAWS = -1  # a stream of the game's key that the rules do not use


class Preview(NamedTuple):
    """Where units would end this turn, by where they are."""

    legions: dict[Cell, Cell]
    warbands: dict[Cell, Cell]


class Contest:
    """Can be drawn as a replay is, with the turn to come as a last turn in which nobody moves."""

    def __init__(self, save: Save) -> None:
        self.save, self.challenge = save, save.challenge
        self.rules, self.raid = self.challenge.rules, save.mode == "raid"
        self.length, self._key = self.rules.turns, int(game_keys(save.seed, 1)[0])
        self._position = Position(self.rules, self._key)
        self._teams: dict[Voting, Team] = {}
        self.cities, self.legions = self._position.cities, self._position.legions
        self._border = [cell for cell in cells_within(self.rules.radius) if self._on_border(cell)]
        if save.played:
            try:
                self.replay().check_moves()
            except ValueError as error:
                raise Refusal(f"that game is damaged: {error}") from error
        self.rival: Any = start_match(save.opponent, save.seed)
        if save.mode == "duel":
            for turn, voting in enumerate(save.votings):
                self.rival.revise(self.rules, voting, turn)
        else:
            self.rival = self._par() if self.raid else self.rival.replay()
        self._compile()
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
        if not self._on_border(cell):
            raise Refusal("Warbands come from outside. Choose a cell on the border.")
        if cell not in self.gates:
            raise Refusal("That cell is taken. Choose a free one on the border.")
        orders = self.save.orders
        self.save.orders = [(cell if at == self.now.arrival else at, order) for at, order in orders]
        self.save.gate = cell
        self._refresh()

    def hint(self, unit: Cell) -> Cell:
        """Where the network would take a legion, once the earlier ones have moved."""
        self.save.assisted, legion = True, self.now.legions.index(unit)
        self._move_legions(legion)
        self._position.move_legion(legion, self._position.decide(self._team, self.turn, legion))
        return self._position.legions[legion]

    def follow(self, unit: Cell, hinted: Cell) -> None:
        self.give(unit, HOLD if hinted == unit else Order("go", hinted))

    def switch_voting(self, voting: Voting) -> None:
        self.save.votings[-1], self.save.assisted = voting, True
        self._refresh()

    def end_turn(self) -> None:
        save, now, position = self.save, self.now, self._position
        if self.raid and self.gates and not save.gate:
            raise Refusal("First choose where your warbands arrive: a cell on the border.")
        save.plans.append(Plan(save.orders, save.gate))
        self._move_legions(self.rules.legions)
        moves, pillage = self._move_warbands()
        save.played.append(Turn(now.arrival, position.legions, position.warbands, pillage))
        save.votings.append(self.voting)
        units = moves if self.raid else dict(zip(now.legions, position.legions, strict=True))
        carried = (
            (units[at], self._carry(order, units[at], moves))
            for at, order in self.orders.items()
            if at in units
        )
        orders = [(at, order) for at, order in carried if order]
        held = {at for at, order in orders if order.kind == "hold"}
        save.orders = [(at, order) for at, order in orders if order.cell not in held]
        self._refresh()

    def undo(self) -> None:
        save = self.save
        if not save.played or save.result:
            raise Refusal("There is no turn to take back.")
        save.orders, save.gate = save.plans.pop() if save.plans else self._likely_plan()
        del save.played[-1], save.votings[-1]
        save.assisted = True
        self._refresh()

    def attention(self) -> str:
        """Why the person should look before the next turn, if there is a reason."""
        cities = set(self.cities)
        if self.raid:
            if self.gates and not self.save.gate:
                return "Click a cell on the border: your warbands will arrive there."
            if self.now.arrival != self.save.gate and self.gates:
                return "Your gate is blocked, so the next warband arrives beside it."
            last = self.save.played[-2:]
            sacked = [len(cities.intersection(turn.barbarians)) for turn in last]
            return "You have taken or lost a city." * (len(set(sacked)) > 1)
        hunted = {order.cell for order in self.orders.values()}
        if cities.intersection(self.preview.warbands.values()) - hunted - set(self.now.barbarians):
            return "A warband is about to enter a city."
        if idle := self.idle_units:
            return f"Legion {self.now.legions.index(idle[0]) + 1} has no orders."
        for here, (kind, _, since) in self.orders.items():
            if self.turn > since and (self.turn - since) % _PATIENCE == 0 and here not in cities:
                name = f"Legion {self.now.legions.index(here) + 1}"
                if kind == "hunt":
                    return f"{name} is still hunting. Warbands flee: corner one, or wait by a city."
                if kind == "hold":
                    return f"{name} is still holding open country."
        return ""

    @property
    def shown_steps(self) -> dict[Cell, Cell]:
        """The legions' steps, but for those left to the network, which would be free hints."""
        hidden = {cell for cell, order in self.orders.items() if order.kind == "network"}
        return {start: end for start, end in self.preview.legions.items() if start not in hidden}

    def replay(self) -> Replay:
        return replay_of(self.rules, self.cities, self.legions, self.save.played)

    @property
    def _team(self) -> Team:
        if self.voting not in self._teams:
            self._teams[self.voting] = make_team(
                self.rules, self.voting, self.save.opponent.network
            )
        return self._teams[self.voting]

    def _likely_plan(self) -> Plan:
        """For a turn whose orders were not kept: the present ones, moved back with their units."""
        last = self.save.played[-1]
        legions, warbands = units_at(self.legions, self.save.played, self.turn - 1)
        survivors = [
            cell for cell in (*warbands, last.arrival) if cell and cell not in last.legions
        ]
        before = dict(zip(last.legions + last.barbarians, legions + survivors, strict=True))
        orders = []
        for cell, order in self.orders.items():
            if order.kind != "hunt" and cell in before:
                orders.append((before[cell], order))
            elif order.cell in before and cell in before:
                orders.append((before[cell], order._replace(cell=before[order.cell])))
        return Plan(orders, self.save.gate)

    def _compile(self) -> None:
        """Now, on the thread that makes the contest, so that no move holds up a frame."""
        self._position.decide(self._team, 0, 0)
        self._position.march(0, (0, 0))

    def _refresh(self) -> None:
        """Work out all that follows from the save."""
        save = self.save
        legions, warbands = units_at(self.legions, save.played, self.turn)
        self.gates, arrival = self._free_gates(legions + warbands), None
        if self.raid and save.gate and self.gates:
            arrival = min(self.gates, key=lambda cell: distance(cell, save.gate or cell))
        elif not self.raid and self.turn < self.length:
            self._position.place(legions, warbands)
            arrival = self._position.arrive(self.turn)
        self.now = Turn(arrival, legions, warbands + ([arrival] if arrival else []), 0)
        self.turns = [*save.played, self.now][: self.length]
        own, reach = set(self.own_units), self.rules.radius
        self.orders = {
            at: order
            for at, order in save.orders
            if at in own and length(*order.cell or at) <= reach
        }
        self._move_legions(self.rules.legions)
        moved = dict(zip(legions, self._position.legions, strict=True))
        self.preview = Preview(moved, self._move_warbands()[0])
        if save.mode == "duel":
            self.rival.revise(self.rules, self.voting, self.turn)
            self.rival.play_to(self.turn + 1)
        if self.turn == self.length:
            save.result = judge(save.played, self.rival.turns, more_is_better=self.raid)

    def _move_legions(self, count: int) -> None:
        """From the position as it is now, the first so many carry out their orders."""
        position = self._position
        position.place(self.now.legions, self.now.barbarians)
        for legion, here in enumerate(self.now.legions[:count]):
            kind, goal, _ = self.orders.get(
                here, HOLD if legion < self.challenge.commanded else NETWORK
            )
            action = STAY
            if kind == "network" or legion == 0:
                # A script plans for the whole team when its first legion is asked.
                vote = position.decide(self._team, self.turn, legion)
                action = vote if kind == "network" else STAY
            if goal and goal != here:
                beside = neighbours(here)
                action = beside.index(goal) if goal in beside else position.march(legion, goal)
            position.move_legion(legion, action)

    def _move_warbands(self) -> tuple[dict[Cell, Cell], int]:
        """Where each survivor goes, and the pillage."""
        choices = {
            here: sorted(neighbours(here), key=lambda cell: distance(cell, goal))[:2]
            if goal
            else [here] * 2
            for here, (_, goal, _) in self.orders.items()
            if self.raid
        }
        before = self._position.warbands
        pillage = self._position.move_warbands(choices)
        return dict(zip(before, self._position.warbands, strict=True)), pillage

    def _carry(self, order: Order, here: Cell, warbands: dict[Cell, Cell]) -> Order | None:
        """The order for the next turn. A legion that ends one in a city stays as its garrison."""
        if order.kind == "hunt" and order.cell in warbands:
            return order._replace(cell=warbands[order.cell])
        if order.kind == "hunt" or order.cell == here:
            return HOLD if here in self.cities and not self.raid else None
        return order

    def _blocked(self, unit: Cell, cell: Cell) -> bool:
        legions = self.now.legions
        self._move_legions(legions.index(unit))
        held = self.orders.get(cell, NETWORK).kind == "hold"
        return held or (distance(unit, cell) == 1 and cell in self._position.legions)

    def _par(self) -> Replay:
        """What the warbands take by their own rule, arriving at random on the border."""
        position, turns = self._position, []
        team = make_team(self.rules, self.save.opponent.voting, self.save.opponent.network)
        for turn in range(self.length):
            gates, chance = (
                self._free_gates(position.legions + position.warbands),
                fold_in(self._key, _GATE_DRAWS),
            )
            arrival = gates[fold_in(chance, turn) % len(gates)] if gates else None
            if arrival:
                position.enter(arrival)
            pillage = position.play_moves(team, turn)
            turns.append(Turn(arrival, position.legions, position.warbands, pillage))
        return replay_of(self.rules, self.cities, self.legions, turns)

    def _free_gates(self, taken: list[Cell]) -> list[Cell]:
        """A city on the border is walled, and no gate."""
        closed = {*taken, *self.cities}
        return [cell for cell in self._border if cell not in closed]

    def _on_border(self, cell: Cell) -> bool:
        return length(*cell) == self.rules.radius

    def _check_on_map(self, cell: Cell) -> None:
        if length(*cell) > self.rules.radius:
            raise Refusal("That is outside the province.")
