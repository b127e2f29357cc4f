"""What the Play screen says under the boards: a first game's lessons, or the next thing to do."""

from game.ui.screens.play.player_input import PlayerInput


def advice(player: PlayerInput) -> str:
    contest = player.contest
    if player.hint:
        return "The ring is the network's choice. Click it, or press H again, to follow it."
    if contest.save.guided:
        return _lesson(player)
    if player.selected and contest.raid:
        return "Click a cell to send this warband there, or click it again to hold."
    if player.selected:
        number = contest.now.legions.index(player.selected) + 1
        return (
            f"Legion {number}: click a warband to hunt it, a cell to go there, or itself to hold."
        )
    if contest.raid and contest.save.gate:
        return "Click the border to move your gate, or a warband to give it an order."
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
