"""The selected member of a population: where it came from, and what can be done with it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pygame import FRect

from ai.brains import Network
from game.storage.agents import save_agent
from game.training.runner import Runner
from game.ui import layout, theme
from game.ui.controls import Action, Controls
from game.ui.shell import Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets import members

if TYPE_CHECKING:
    from ai.population import Individual


def draw_member(
    ui: Controls, area: FRect, member: "Individual", kind: str, game: str, close: Action
) -> None:
    """`kind` and `game` are its world's words for a member and for a game."""
    row = layout.top(area, 26, 4)
    widgets.icon_button(ui, layout.right(row, 26), "close", "Back to the population", "Z", close)
    ui.canvas.text(members.member_name(member, kind), row.midleft, theme.FIGURE)
    if facts := members.member_facts(member, game):
        widgets.note(ui, area, facts, members.member_colour(member))
    widgets.heading(ui, area, "Its parents · each square is a weight")
    members.draw_lineage(ui, area, member, 80)
    widgets.heading(ui, area, f"Its network · hidden units: {member.network.units}")
    members.draw_small_network(ui.canvas, area, member.network)


def draw_actions(
    ui: Controls,
    area: FRect,
    shell: Shell,
    runner: Runner | None,
    member: "Individual | None",
    network: Callable[[], Network],
    *,
    lives: bool,
    done: Action = lambda: None,
) -> None:
    """Takes its strip off the bottom of the area. `network` gives the one to save."""
    run = runner.run if runner else None

    def save() -> None:
        assert run
        brain = network()
        shell.finish_later(lambda: save_agent(run.scored(brain), run.folder.path.name))

    def breed() -> None:
        assert runner
        assert member
        runner.breed_from(member.network, member.serial)
        shell.tell(f"Children of {members.member_name(member)} join the population.")
        done()

    def cull() -> None:
        assert runner
        assert member
        runner.cull(member.serial)
        shell.tell(f"{members.member_name(member)} is removed, and another takes its place.")
        done()

    is_editable = bool(run and member and run.trainer.is_editable)
    cells = layout.columns(layout.bottom(area, theme.ROW, 8), 3, 6)
    tip = "Replace a part of the population with children of this one"
    widgets.button(ui, cells[0], "Breed", tip, "B", breed if is_editable else None, icon="branch")
    tip = "Remove this one now"
    culling = cull if is_editable and lives else None
    widgets.button(ui, cells[1], "Cull", tip, "Delete", culling, icon="bin")
    tip = "Keep this one, to watch or to train from"
    widgets.button(ui, cells[2], "Save", tip, "S", save if run else None, icon="save")
    if is_editable and not lives:
        text = "Evolution has moved on, so it is too late to cull it. You can still breed from it."
        widgets.note(ui, layout.bottom(area, 36, 2), text)
