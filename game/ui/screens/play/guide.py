"""What the Play screen says under the boards: a first game's lessons, or the next thing to do."""

from typing import TYPE_CHECKING

from game.ui.screens.play.player_input import PlayerInput

if TYPE_CHECKING:
    from game.play.contest import Contest

_GUIDES = {
    "raid": (
        "Click {gate}. Your warbands arrive there, and make for the cities by themselves.",
        "Each takes 1 a turn, and {worth} in a city. The legions move first, and slay a warband "
        "by stepping on it. Red arrows show where they will step.",
        "Left alone, warbands shy away from legions. Click one and then a city, and it runs "
        "straight in. Strike where a guard has stepped out.",
        "Take more than the par. That is what warbands take here with nobody to lead them.",
    ),
    "coop": (
        "The numbered legions are yours. A network leads the others, and takes no orders.",
        "A warband takes 1 a turn, and {worth} in a city. Click one to hunt it, or press Guard to "
        "keep a city.",
        "Red arrows show where your partners will step. Do the work that they leave undone.",
        "Together, lose less than the network loses when it leads all the legions.",
    ),
}


def guide_to(contest: "Contest") -> list[str]:
    """The steps with which a Raid or a Co-op begins."""
    words = {"gate": contest.gate_word, "worth": contest.rules.city_pillage}
    return [step.format(**words) for step in _GUIDES[contest.save.mode]]


def advice(player: PlayerInput) -> str:
    contest = player.contest
    if player.hint:
        return "The ring is the network's choice. Click it, or press H again, to follow it."
    if contest.save.guided and contest.save.mode == "duel":
        return _lesson(player)
    if player.selected and contest.raid:
        return "Click a cell to send this warband there, or click it again to hold."
    if player.selected:
        number = contest.now.legions.index(player.selected) + 1
        return (
            f"Legion {number}: click a warband to hunt it, a cell to go there, or itself to hold."
        )
    if contest.raid and contest.save.gate:
        return f"Click a warband to give it an order, or {contest.gate_word} to arrive there."
    if contest.shows_arrivals:
        return (
            "Blue arrows show the warbands' answer to these orders. Click a legion to try another."
        )
    return "Blue arrows show where warbands will step. End the turn when you are ready."


def _lesson(player: PlayerInput) -> str:
    contest = player.contest
    city = contest.cities[0]
    guarded = any(city in (here, order.cell) for here, order in contest.orders.items())
    if not guarded:
        whom = (
            "The legion with the gold number is selected. Click"
            if player.selected
            else "Click a legion, then"
        )
        return f"A warband in your city pillages 100 a turn. {whom} the city to guard it."
    if contest.idle_units and contest.now.barbarians:
        return "Any other warband pillages 1 a turn. Click one, and your free legion hunts it down."
    if contest.turn == 0:
        return "Orders stand until they are done. Now press End turn, or Space."
    if contest.turn < 3:
        return (
            "A warband arrives each turn; arrows show its step. Run on plays until you are needed."
        )
    return "An evolved team defends the same province on the right. Lose less, and you win."
