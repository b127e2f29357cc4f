"""Ways to play a mission without a person: lazy ones, and those that follow stored moves."""

from game.play.battles import BattleSave
from game.play.contest import Contest
from game.play.fight import Fight
from game.play.missions import figure_of
from game.play.saves import Order, Save
from game.storage.agents import open_built_in
from game.training.evaluation import game_keys
from game.worlds.battle.position import Position as BattlePosition
from game.worlds.battle.position import make_commander
from game.worlds.hexes.grid import STAY, after, neighbours
from game.worlds.legion.position import Position

MATTERS = 0.05  # of the best result: what a legion's second-best move must cost at least


def hold_by(challenge, actions):
    """`actions` is by turn and legion."""
    contest = Contest(Save.of(challenge))
    for turn in actions:
        for cell, action in zip(contest.own_units, turn, strict=True):
            contest.give(
                cell, Order("hold") if action == STAY else Order("go", after(cell, action))
            )
        contest.end_turn()
    return contest


def hold_lazily(challenge, way):
    """By doing nothing, by standing in the nearest cities, or by one Guard order for each."""
    contest = Contest(Save.of(challenge))
    for cell in contest.own_units[: len(contest.cities)] if way != "idle" else ():
        contest.guard(cell)
        if way == "garrison":
            contest.give(cell, Order("go", contest.orders[cell].cell))
    while not contest.save.result:
        contest.end_turn()
    return figure_of(contest.save)


def raid_by(challenge, plans):
    """A plan is a gate, and the goal of each warband that then arrives, if it has one."""
    contest = Contest(Save.of(challenge))
    for gate, goal in plans:
        contest.set_gate(tuple(gate))
        for cell in contest.now.arrivals if goal else ():
            contest.give(cell, Order("go", tuple(goal)))
        contest.end_turn()
    return contest


def fight_by(battle, moves_of):
    return fight_on(Fight(BattleSave.of(battle)), moves_of)


def fight_on(fight, moves_of):
    """`moves_of(fight)` gives a turn's legions and actions."""
    while not fight.is_over:
        if fight.is_persons_turn:
            for legion, action in moves_of(fight):
                fight.command(legion, after(fight.own_cells[legion], action))
            fight.end_turn()
        else:
            fight.end_turn(fight.think())
    return fight


def as_army(name, **settings):
    army = open_built_in(name).changed(settings)

    def moves_of(fight):
        position = BattlePosition(fight.rules, fight.key)
        position.load(fight.board)
        commander = make_commander(fight.rules, army.voting, army.network)
        moves = []
        for legion in position.in_order():
            if (action := position.decide(commander, legion)) in position.allowed(legion)[:-1]:
                position.move(legion, action)
                moves.append((legion, action))
        return moves

    return moves_of


def turns_that_matter(rules, seed, width):
    """Along the search's own game: in how many turns some legion has one clearly best move."""
    position, land = Position(rules, int(game_keys(seed, 1)[0])), set(rules.land)
    gaps, total = [], 0
    for turn in range(rules.turns):
        position.arrive(turn)
        chosen, gap, cells = [], 0, position.legions
        for legion in range(rules.legions):
            steps = enumerate(neighbours(cells[legion]))
            actions = [STAY, *(n for n, cell in steps if cell in land and cell not in cells)]
            costs = [position.best_line(turn, [*chosen, n], width).pillage for n in actions]
            chosen.append(actions[costs.index(min(costs))])
            cells[legion] = after(cells[legion], chosen[-1])
            gap = max(gap, sorted(costs)[:2][-1] - min(costs))
        gaps.append(gap)
        total += sum(position.play_move(legion, action) for legion, action in enumerate(chosen))
    return sum(gap >= max(MATTERS * total, 1) for gap in gaps)
