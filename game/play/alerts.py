"""Why a person should look at the board before the next turn."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from game.play.contest import Contest

_PATIENCE = 6  # turns that an order may bring nothing before it is brought up


def alert(contest: "Contest") -> str:
    """Empty if there is no reason."""
    return _raid_alert(contest) if contest.raid else _defence_alert(contest)


def _raid_alert(contest: "Contest") -> str:
    save = contest.save
    if contest.gates and not save.gate:
        return f"Click {contest.gate_word}: your warbands will arrive there."
    if contest.gates and contest.now.arrival != save.gate:
        return "Your gate is blocked, so the next warband arrives at another."
    held = [set(contest.cities).intersection(turn.barbarians) for turn in save.played[-2:]]
    before, now = [set(), set(), *held][-2:]
    if now - before:
        return f"You have sacked a city. It pays {contest.rules.city_pillage} a turn, while held."
    return "The legions have retaken a city from you." if before - now else ""


def _defence_alert(contest: "Contest") -> str:
    cities = set(contest.cities)
    now = contest.now
    if contest.threatened:
        return "A city falls if you end the turn now. Enter it, or slay the warband at its gates."
    if idle := contest.idle_units:
        return f"Legion {now.legions.index(idle[0]) + 1} has no orders."
    for here, (kind, _, since) in contest.orders.items():
        waited = contest.turn - since
        if waited > 0 and waited % _PATIENCE == 0 and here not in cities:
            name = f"Legion {now.legions.index(here) + 1}"
            if kind == "hunt":
                return f"{name} is still hunting. Warbands flee: corner one, or wait by a city."
            if kind == "hold":
                return f"{name} is still holding open country."
    return ""
