"""A dozen members of a population, each playing the same game on a small board."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pygame import FRect

from ai.priority import give_way
from game.training.config import RunConfig, random_seed
from game.ui import layout, theme
from game.ui.controls import Controls
from game.ui.game_panel import COMPILING
from game.ui.shell import Shell
from game.ui.views import view_of
from game.ui.widgets import basic as widgets
from game.ui.widgets.members import draw_small_network, member_colour, member_name

if TYPE_CHECKING:
    from ai.population import Individual

SIZE = 12
GAME_SECONDS = 4.5
_MOST_STEPS = 60  # of a game that are shown
_MEDALS = 4  # ranks whose badge has some gold
_REST_SECONDS = 0.7  # at its end
_BIRTH_SECONDS, _DEATH_SECONDS = 2.0, 0.6
_BIRTH_GAP_SECONDS = 0.6  # births come faster than anyone could follow, so some are not shown


@dataclass
class Tile:
    member: "Individual"
    game: Any  # None where the world has no small boards
    dead: "Tile | None" = None  # whom it has just replaced
    born_for: float = math.inf  # seconds


class Gallery:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self.tiles: list[Tile] = []
        self.step = 0  # of the run, when these members were taken from it
        self.clock = 0.0  # seconds of this game
        self._config: RunConfig | None = None
        self.seed = 0
        self._is_loading = False
        self._since_birth = 0.0
        self._next_body = 0

    @property
    def has_ended(self) -> bool:
        return self.clock > GAME_SECONDS + _REST_SECONDS

    @property
    def kind(self) -> str:
        """What a member is called."""
        return self._view.member

    def clear(self) -> None:
        self.tiles = []
        self._config = None
        self._is_loading = False
        self._shell.later(lambda: None, slot=self)

    def shows(self, members: Sequence["Individual"]) -> bool:
        return [tile.member.serial for tile in self.tiles] == [each.serial for each in members]

    def update(
        self, config: RunConfig, members: Sequence["Individual"], step: int, seconds: float
    ) -> None:
        """Called at each frame. `members` are as they are now."""
        self.clock += seconds
        self._since_birth += seconds
        for tile in self.tiles:
            tile.born_for += seconds
        if self._is_loading or not members:
            return
        played = self._config and (self._config.rules, self._config.voting)
        if self.has_ended or played != (config.rules, config.voting):
            self._load(config, members, random_seed(), functools.partial(self._begin, config, step))
        elif self._since_birth > _BIRTH_GAP_SECONDS:
            self._follow_births(config, members, step)

    def draw(self, ui: Controls, area: FRect, select: Callable[["Individual"], None]) -> None:
        if not (self._config and self.tiles):
            widgets.waiting(ui, area, COMPILING)
            return
        self._draw_header(ui, layout.top(area, 44, 4), self._config)
        columns = max(range(1, 7), key=functools.partial(self._board_width, area))
        width, height = area.w // columns, area.h // math.ceil(len(self.tiles) / columns)
        standings = [self._standing(tile) for tile in self.tiles]
        for body, (tile, standing) in enumerate(zip(self.tiles, standings, strict=True)):
            row, column = divmod(body, columns)
            box = FRect(area.x + column * width, area.y + row * height, width - 6, height - 6)
            tip = f"Look at {member_name(tile.member, self.kind)}, and cull it or breed from it"
            choose = functools.partial(select, tile.member)
            lit = widgets.declare(ui, box.copy(), f"Member {body + 1}", tip, "", choose)
            is_open = min(standings) == max(standings)
            rank = None if is_open else 1 + sum(other < standing for other in standings)
            self._draw_tile(ui, box, tile, rank, lit or ui.focus == f"Member {body + 1}")
        leader = min(self.tiles, key=self._standing).member
        ui.shortcut("Look at the leading member", {"L": lambda: select(leader)})

    @property
    def _time(self) -> float:
        """In steps of the game."""
        assert self._config
        return min(self.clock / GAME_SECONDS, 1) * min(self._config.rules.length, _MOST_STEPS)

    def _load(
        self,
        config: RunConfig,
        members: Sequence["Individual"],
        seed: int,
        then: Callable[[list[Tile], int], None],
    ) -> None:
        def receive(games: list[Any]) -> None:
            self._is_loading = False
            then([Tile(*each) for each in zip(members, games, strict=True)], seed)

        self._is_loading = True
        self._view = view_of(config.home)
        if self._view.standing_name:
            self._shell.later(functools.partial(_play, config, members, seed), receive, slot=self)
        else:
            receive([None] * len(members))

    def _begin(self, config: RunConfig, step: int, tiles: list[Tile], seed: int) -> None:
        for old, new in zip(self.tiles, tiles, strict=False):
            if old.member.serial == new.member.serial:
                new.born_for = old.born_for
        self.tiles, self._config, self.step, self.seed = tiles, config, step, seed
        self.clock = 0

    def _follow_births(self, config: RunConfig, members: Sequence["Individual"], step: int) -> None:
        """Where whole generations replace each other, only a user's change shows at once."""

        def swap(body: int, tiles: list[Tile], seed: int) -> None:
            old = self.tiles[body]
            old.dead = None
            self.tiles[body] = Tile(tiles[0].member, tiles[0].game, old, 0)
            self._since_birth = 0
            self._next_body = body + 1
            self.step = step

        count = len(self.tiles)
        for body in ((self._next_body + offset) % count for offset in range(count)):
            tile, now = self.tiles[body], members[body]
            is_same = now.serial == tile.member.serial
            if is_same and (now is tile.member or now.network == tile.member.network):
                tile.member = now
            elif (is_same or now.species is not None) and tile.born_for > _BIRTH_SECONDS:
                self._load(config, [now], self.seed, functools.partial(swap, body))
                return

    def _standing(self, tile: Tile) -> float:
        """Lower is better."""
        if tile.game:
            figure = self._view.standing(tile.game, int(self._time))
            return figure if self._view.standing_leader == "least" else -figure
        return math.inf if tile.member.fitness is None else -tile.member.fitness

    def _board_width(self, area: FRect, columns: int) -> float:
        height = area.h / math.ceil(len(self.tiles) / columns) - 36
        return min(area.w / columns - 12, height * self._view.aspect)

    def _draw_header(self, ui: Controls, area: FRect, config: RunConfig) -> None:
        view, canvas = self._view, ui.canvas
        title = f"Members of {config.entry.step} {self.step:,}"
        text = f"{len(self.tiles)} of the {config.values().get('population')} {view.member}s"
        if view.standing_name:
            text += (
                f" play the same game. The {view.standing_leader} {view.standing_name} ranks first"
            )
        text += ". Click one to look closer."
        top = layout.top(area, 24)
        bottom = area
        for sprite, name in reversed(view.miniature_key):
            layout.right(
                top, canvas.text(name, top.midright, theme.SMALL, theme.MUTED, "midright").w
            )
            canvas.sprite(sprite, layout.right(top, 24, 10).center, 16)
        canvas.text(title, top.midleft, theme.FIGURE)
        canvas.text(text, bottom.midleft, theme.SMALL, theme.MUTED, width=bottom.w)

    def _draw_tile(self, ui: Controls, box: FRect, tile: Tile, rank: int | None, lit: bool) -> None:
        canvas = ui.canvas
        is_dying = tile.dead and tile.born_for < _DEATH_SECONDS
        shown = tile.dead if tile.dead and is_dying else tile
        member = shown.member
        colour = member_colour(shown.member)
        edge = theme.TEXT if lit else None if member.species is None else colour
        canvas.box(box, theme.RAISED if lit else theme.PANEL, 8, edge)
        inside = layout.inset(box, 4)
        row = layout.top(inside, 22).inflate(-8, 0)
        if shown.game:
            standing = self._view.standing(shown.game, int(self._time))
            figure = f"{self._view.standing_name} {standing:,}"
            board = FRect((0, 0), layout.fitted(inside, self._view.aspect).size)
            board.size = math.floor(board.w), math.floor(board.h)
            board.center = inside.center
            self._view.draw_miniature(canvas, board, shown.game, self._time)
        else:
            figure = "" if member.fitness is None else f"fitness {member.fitness:,.4g}"
            draw_small_network(canvas, inside, member.network)
        layout.right(row, canvas.text(figure, row.midright, theme.SMALL, theme.MUTED, "midright").w)
        if figure and rank:
            medal = FRect(inside.x + 2, inside.y + 2, 26, 26)
            share = (rank - 1) / _MEDALS
            canvas.box(medal, theme.mix(theme.GOLD, theme.RAISED, share), 13)
            ink = theme.NIGHT if share < 0.5 else theme.TEXT
            canvas.text(str(rank), medal.center, theme.STRONG, ink, "center")
        ink = theme.MUTED if member.species is None else colour
        canvas.text(
            member_name(member, self.kind), row.midleft, theme.LABEL, ink, width=max(row.w - 4, 1)
        )
        if is_dying:
            _draw_tag(ui, inside, "removed", theme.TEXT)
        elif tile.born_for < _BIRTH_SECONDS:
            _draw_tag(
                ui, inside, "a child is born", theme.GOLD if member.species is None else colour
            )


def _draw_tag(ui: Controls, area: FRect, text: str, colour: theme.Colour) -> None:
    tag = FRect(0, 0, ui.canvas.measure(text, theme.STRONG)[0] + 22, 26)
    tag.center = area.center
    ui.canvas.box(tag, theme.NIGHT, 13, colour)
    ui.canvas.text(text, tag.center, theme.STRONG, colour, "center")


def _play(config: RunConfig, members: Sequence["Individual"], seed: int) -> list[Any]:
    from game.training.evaluation import game_keys  # slow to import

    key = int(game_keys(seed, 1)[0])
    games = []
    for member in members:
        give_way()
        games.append(config.home.match(config.rules, config.voting, member.network, key))
        games[-1].play_to(_MOST_STEPS + 1)
    return games
