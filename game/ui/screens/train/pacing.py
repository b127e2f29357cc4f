"""How fast a run goes in the window. No pace changes a result."""

from game.training.runner import Runner
from game.ui.screens.train.gallery import GAME_SECONDS, Gallery
from game.worlds.methods import MethodEntry
from game.worlds.presets import Pace

_STEP_SECONDS = 3.0  # at the slow pace
_BIRTHS_SECONDS = 1.5  # for a generation in which only some members are replaced
# At the rising pace, the number of steps grows e-fold in so many seconds.
_RISE_SECONDS, _HEAD_START = 3.0, 2


def paces_of(entry: MethodEntry) -> dict[Pace, str]:
    rising: dict[Pace, str] = {} if entry.is_realtime else {"rising": "Speeding up"}
    return {"slow": "Slow", **rising, "full": "Flat out"}


def usual_pace(entry: MethodEntry) -> Pace:
    """Slow only where there is something to see: agents that adapt within minutes."""
    return "slow" if entry.kind == "realtime" else "full"


def pace_steps(runner: Runner, pace: Pace, steps: int, gallery: Gallery | None) -> bool:
    """`steps` have passed at this pace. Returns whether the run should wait for the gallery."""
    members = runner.members
    one_by_one = bool(members) and members[0].species is not None
    if pace == "full":
        runner.pace(0)
    elif pace == "rising":
        runner.pace(round(_RISE_SECONDS / (steps + _HEAD_START), 3))
    else:
        runner.pace(_BIRTHS_SECONDS if one_by_one else _STEP_SECONDS)
    if not gallery or pace == "full":
        return False
    if not gallery.tiles:
        return True
    if one_by_one or not gallery.shows(members):
        return False
    if pace == "slow":
        return gallery.clock < GAME_SECONDS
    return steps == 0 and gallery.clock < GAME_SECONDS / 2  # so that the bad start is seen
