"""What a battle's screen says: a first battle's lessons, or what matters most in this turn."""

from typing import TYPE_CHECKING

from game.play.recap import legions_in_words
from game.ui.screens.play.battle.marks import Marks
from game.worlds.hexes.grid import distance

if TYPE_CHECKING:
    from game.play.fight import Fight


def advice(fight: "Fight", marks: Marks) -> str:
    if fight.save.guided and (lesson := _lesson(fight, marks)):
        return lesson
    if marks.routs or marks.threats:
        chance = "You can rout an enemy. Point at it to see how." if marks.routs else ""
        if fight.save.guided:
            chance = _how_to_rout(fight, marks)
        return " ".join(filter(None, (chance, _dangers(fight, marks))))
    if not fight.moves_left and len(fight.save.moves) < fight.rules.legions:
        return "Red moves first, so no more may move in its first turn. End the turn."
    if not set(marks.ready) - fight.marches.keys():
        return "All have their orders. End the turn, or click a legion to take its move back."
    if fight.board.turn == 0 and fight.moves_left < len(marks.ready):
        left = fight.moves_left
        return f"Red's first turn is short: {left} more may move. Head for the cities."
    if marks.selected is None:
        return "Click a legion to move it. Those that you leave stay where they are."
    return "Click a bright cell to step there, or a far one to march there over several turns."


def _how_to_rout(fight: "Fight", marks: Marks) -> str:
    if not marks.routs:
        return ""
    plans = [(victim, rout) for victim, routs in marks.routs.items() for rout in routs]
    victim, rout = min(plans, key=lambda plan: distance(plan[0], plan[1].helper))
    attacker, helper = (fight.own_cells.index(cell) + 1 for cell in rout)
    if distance(rout.helper, victim) == 1:
        return f"Legion {attacker} can rout the marked enemy, with the help of legion {helper}."
    return f"Step legion {helper} next to the marked enemy. Then legion {attacker} can rout it."


def _dangers(fight: "Fight", marks: Marks) -> str:
    if not marks.threats:
        return ""
    numbers = [fight.own_cells.index(cell) + 1 for cell in marks.threats]
    return f"The enemy could rout {legions_in_words(numbers)} next turn."


def _lesson(fight: "Fight", marks: Marks) -> str:
    board = fight.board
    if board.turn == 0:
        if marks.routs:
            how = "Click a legion, and then the cell that it should step onto."
            return f"Two beat one. {_how_to_rout(fight, marks)} {how}"
        if any(board.away[1]):
            return "Routed! It misses two turns. This first turn has only two moves, so end it now."
        return "That let the enemy get away. Press Undo, or U, to take your moves back."
    if marks.routs or marks.threats:
        return ""
    if fight.side not in board.owners:
        return "Cities win battles. Step into one, and it pays you 1 in each of your turns."
    if board.warbands and board.turn < 5:
        return "Warbands sack empty cities. One legion is enough to slay one, for 1 point."
    if board.turn == 3:
        return "Neither a city nor a friend shields a legion. Keep out of reach of two enemies."
    if board.turn < 3:
        return "A city stays yours after you leave. Click a far one, and a legion marches there."
    return "Own more cities than the enemy, and keep your legions near enough to help each other."
