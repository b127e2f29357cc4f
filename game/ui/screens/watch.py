"""The Watch screen: one game, or two side by side, with its time and voting in the user's hands."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pygame import FRect

from ai.brains import is_file
from game.agent import Agent, short_name
from game.options import options_of, values_of
from game.play.challenge import team_name
from game.play.library import replays_folder
from game.processes import Processes
from game.refusal import Refusal
from game.storage.agents import built_in_name, built_in_names, list_agents, open_built_in, showcase
from game.storage.files import data_folder, write_new, write_new_record
from game.training.config import Seed, random_seed
from game.ui import layout, theme
from game.ui.controls import Controls, Item
from game.ui.game_panel import GamePanel, caption, describe, start_match
from game.ui.shell import Screen, Shell
from game.ui.widgets import basic as widgets
from game.ui.widgets.entry import text_entry
from game.ui.widgets.maps import map_menu
from game.ui.widgets.playback import Playback, draw_transport
from game.ui.widgets.voting import VotingSwitch, mismatch
from game.worlds.registry import DEFAULT_WORLD, WORLDS
from game.worlds.world import World

Side = tuple[str, Any]  # a name, and an agent or a replay
_FRESH = "Side by side, both get fresh tables, which neither has seen."
_FUTURES = 12  # for a team that has no number of its own
_ALONE, _TWIN = "Nobody", "Itself, voting the other way"


class Watch(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.panels: list[GamePanel] = []
        self.playback = Playback(1)
        self.selected: tuple[int, int] | None = None  # a showing, and an agent in it
        self.switch = VotingSwitch(self._switch_voting)
        self._team: Side = ("", None)
        self._rival: Side = (_ALONE, None)
        self._paired: tuple[Side, Side | None] | None = None  # sides that came with their rules
        self._outside: dict[str, Side] = {}  # the outside task that was last watched, if any
        self._province: dict[str, Any] = {}  # the rules of the map that was chosen here
        self._is_compiling = False  # the look-ahead
        self.seed = random_seed()

    def enter(self, sides: Sequence[Side] = (), seed: int | None = None) -> None:
        self.shell.later(list_agents, slot=self)  # so that the menus find them already read
        if sides or not self.panels:
            self._province = {}
            self.seed = self.seed if seed is None else seed
            self._rival = sides[1] if len(sides) > 1 else (_ALONE, None)
            self._paired = self._rival, sides[0] if sides else None
            self._set_team(sides[0] if sides else self._last_watched())

    def renamed(self, old: Path, new: Path) -> None:
        for side in ("_team", "_rival"):
            name, shown = getattr(self, side)
            if name == str(old):
                setattr(self, side, (str(new), shown))
        for panel in self.panels:
            if panel.name == str(old):
                panel.name = str(new)

    def update(self, seconds: float) -> None:
        if all(panel.game for panel in self.panels):
            first = self.panels[0]
            self.playback.steps_a_second = first.view.rate(first.game)
            self.playback.fit(max(panel.game.length for panel in self.panels))
            self.playback.update(seconds)

    def draw(self, ui: Controls) -> None:
        first = self.panels[0]
        area = self.draw_frame(ui, "Watch", first.world.title)
        transport = layout.bottom(area, 56, theme.GAP)
        self._draw_side_panel(ui, widgets.panel(ui, layout.left(area, 256, theme.GAP)))
        draw_transport(
            ui, transport, self.playback, first.view.unit, lambda at: self._draw_marks(ui, at)
        )
        inspector = None
        if self.selected or len(self.panels) == 1:
            inspector = widgets.panel(ui, layout.right(area, 340, theme.GAP))
        time = self.playback.time
        edit = self._edit if first.agent else None
        if edit:
            first.draw_editor(ui, area, time, edit)
        for index, part in enumerate(layout.columns(area, len(self.panels), 2 * theme.GAP)):
            selected = self.selected[1] if self.selected and self.selected[0] == index else None
            select = functools.partial(self._select, index)
            self.panels[index].draw(ui, part, time, f"Game {index + 1}", selected, select, edit)
        if any(panel.inspectable for panel in self.panels):
            ui.shortcut(f"Look inside the next {first.view.agent}", {"L": self._select_next})
        if inspector:
            self._draw_inspector(ui, inspector)

    def _draw_marks(self, ui: Controls, area: FRect) -> None:
        for panel in self.panels:
            lane = layout.top(area, area.h / (len(self.panels) - self.panels.index(panel)))
            if panel.game:
                panel.view.draw_marks(ui.canvas, lane, panel.game)

    def _draw_inspector(self, ui: Controls, area: FRect) -> None:
        panel = self.panels[self.selected[0] if self.selected else 0]
        if not self.selected:
            if panel.has_inspector:
                hint = layout.bottom(area, 64)
                ui.canvas.box(hint, theme.RAISED, 8)
                text = f"Click a {panel.view.agent} to see what it senses, and how it decides."
                ui.canvas.paragraph(
                    text, layout.inset(hint, 14).topleft, hint.w - 28, colour=theme.GOLD
                )
            panel.view.draw_legend(ui, area)
        else:
            close = functools.partial(self._select, 0, None)
            panel.draw_inspector(ui, area, self.playback.time, self.selected[1], close)

    def _draw_side_panel(self, ui: Controls, area: FRect) -> None:
        (name, team) = self._team
        first = self.panels[0]
        self._draw_game_controls(ui, layout.bottom(area, 96))
        if first.agent and hasattr(first.agent.rules, "map"):
            map_menu(
                ui,
                layout.bottom(area, theme.ROW + 8).inflate(0, -8).move(0, -4),
                "P",
                first.world.rules,
                first.agent.rules.map,
                self._set_map,
            )
        worlds = {name: name.title() for name in WORLDS}
        if outside := next(reversed(self._outside), None):
            worlds[outside] = "Task"
        row = layout.top(area, 28, 10)
        tip = "The world to watch"
        widgets.choice(ui, row, "World", tip, "W", worlds, team.world, self._set_world)
        teams = functools.partial(self._list_teams, self._set_team)
        row = layout.top(area, theme.ROW, 6)
        widgets.dropdown(ui, row, "Team", "Choose who plays", "T", team_name(name), teams)
        widgets.note(ui, area, describe(team))
        if len(self.panels) > 1 and first.agent and team.has_seen(team.rules):
            seen = team.has_seen(first.agent.rules)
            text = "The left one was trained on these tables." if seen else _FRESH
            widgets.note(ui, area, text, theme.GOLD)
        heading, tip = "Side by side with", "Compare with another on the same game"
        rival = self._rival[0]
        if first.agent and (opponent := first.agent.rules.opponent):
            heading, tip, rival = "Against", "Choose the blue army", opponent.name
        widgets.heading(ui, area, heading)
        row = layout.top(area, theme.ROW, 12)
        rivals = self._list_rivals if first.agent else None
        widgets.dropdown(ui, row, "Rival", tip, "C", team_name(rival), rivals)
        if first.can_vote or ("vote" in first.world.live and not first.world.runs_python):
            self._draw_voting(ui, area)

    def _draw_voting(self, ui: Controls, area: FRect) -> None:
        team, first = self._team[1], self.panels[0]
        widgets.heading(ui, area, "How it decides")
        areas = [layout.top(area, theme.ROW + 4, 6), kinds := layout.top(area, 28, 10)]
        if "symmetry" in first.world.live:
            areas.insert(1, layout.left(kinds, 88, 6))
        if first.world.looks_ahead:
            self._draw_lookahead(ui, layout.top(area, theme.ROW + 4, 8))
        self.switch.draw(ui, areas if first.can_count_votes else areas[:1], enabled=first.can_vote)
        if not first.can_vote:
            return
        twins = self._rival[0] == _TWIN
        playing = self.switch.when(team.voting.vote == "none") if twins else self.switch.voting
        if warning := mismatch(team.voting, playing):
            widgets.note(ui, area, f"{warning} {first.view.voting_advice}", theme.EMBER)

    def _draw_lookahead(self, ui: Controls, area: FRect) -> None:
        def flip() -> None:
            assert agent
            futures = 0 if is_on else self._team[1].voting.lookahead or _FUTURES
            compile_it = functools.partial(start_match, agent.changed({"lookahead": futures}), 0)
            self._is_compiling = True
            self.shell.later(compile_it, lambda _: receive(futures), lambda _: receive(0))

        def receive(futures: int) -> None:
            self._is_compiling = False
            if self.panels[0] is panel:
                self.switch.look_ahead(futures)

        panel = self.panels[0]
        agent = panel.agent
        is_on = bool(panel.agent and panel.agent.voting.lookahead)
        can = agent and not is_file(agent.network)
        tip = "Each legion first tries its moves in imagined futures. Click one to see their costs"
        if self._is_compiling:
            widgets.button(ui, area, "Compiling the look-ahead…", tip, "", None)
            return
        widgets.switch(ui, area, "Look-ahead", tip, "A", is_on, flip if can else None)

    def _draw_game_controls(self, ui: Controls, area: FRect) -> None:
        def set_seed(text: str) -> None:
            self._start(options_of(Seed)["seed"].read(text))

        playable = self.panels[0].agent is not None
        widgets.heading(ui, area, "Game seed")
        seed, new = layout.columns(layout.top(area, theme.ROW, 8), 2, 6)
        tip = "The seed fixes the game: type one"
        text = str(self.seed) if playable else ""
        text_entry(ui, seed, "Seed", tip, "S", text, set_seed if playable else None)
        another = (lambda: self._start(random_seed())) if playable else None
        widgets.button(ui, new, "New", "Play a new game", "N", another, icon="dice")
        ready = all(panel.game for panel in self.panels)
        gif, replay = layout.columns(layout.top(area, theme.ROW), 2, 6)
        save = self._save_gif if ready else None
        widgets.button(ui, gif, "GIF", "Save the whole game as a GIF", "G", save, icon="save")
        save = self._save_replay if ready and playable else None
        widgets.button(ui, replay, "Replay", "Save the game as a replay", "R", save, icon="save")

    def _list_teams(self, choose: Callable[[Side], None]) -> list[Item]:
        world = self._team[1].world
        agents = {name: agent for name, agent in list_agents().items() if agent.world == world}
        if isinstance(self._team[1], Agent):
            agents.setdefault(*self._team)
        return [
            Item(team_name(name), _summary(agent), functools.partial(choose, (name, agent)))
            for name, agent in agents.items()
        ] or [Item(short_name(self._team[0]), "replay", lambda: None)]

    def _list_rivals(self) -> list[Item]:
        names = [_ALONE, _TWIN] if self.panels[0].can_vote else [_ALONE]
        if self.panels[0].world.has_opponents:
            names = []
        fixed = [Item(name, "", functools.partial(self._set_rival, (name, None))) for name in names]
        return fixed + self._list_teams(self._set_rival)

    def _last_watched(self) -> Side:
        name = self.shell.memory.now.watched
        return (name, open_built_in(name)) if name in built_in_names() else _showcase(DEFAULT_WORLD)

    def _set_map(self, values: dict[str, Any]) -> None:
        self._province = values
        self._start(self.seed)

    def _set_world(self, world: str) -> None:
        sides = [self._outside.get(world) or _showcase(world)]
        if world in WORLDS and WORLDS[world].has_opponents:
            name = built_in_name(WORLDS[world], "evolved")
            sides.append((name, open_built_in(name)))
        self.enter(sides)

    def _set_team(self, team: Side) -> None:
        self._team = team
        if team[0] in built_in_names():
            self.shell.memory.set(watched=team[0])
        if team[1].world not in WORLDS:
            self._outside = {team[1].world: team}
        if isinstance(team[1], Agent):
            self.switch.follow(team[1].voting)
        self._start(self.seed)

    def _set_rival(self, rival: Side) -> None:
        self._rival = rival
        self._start(self.seed)

    def _start(self, seed: int) -> None:
        (name, team), (rival_name, rival) = self._team, self._rival
        self.seed, self.selected = seed, None
        if isinstance(team, Agent):
            province = self._province if hasattr(team.rules, "map") else {}
            team = team.changed(values_of(self.switch.voting) | province)
            if isinstance(rival, Agent) and self._paired != (self._rival, self._team):
                team = team.on_unseen()
            if isinstance(rival, Agent) and team.home.has_opponents:
                self.panels = [GamePanel(self.shell, name, team.against(rival_name, rival), seed)]
                self.playback.restart(team.rules.length)
                return
        self.panels = [first := GamePanel(self.shell, name, team, seed)]
        if first.can_vote and rival_name == _TWIN:
            twin = team.changed(values_of(self.switch.when(not self.switch.on)))
            self.panels.append(GamePanel(self.shell, name, twin, seed))
        elif rival and not first.agent and not isinstance(rival, Agent):
            self.panels.append(GamePanel(self.shell, rival_name, rival, seed))
        elif first.agent and isinstance(rival, Agent):
            self.panels.append(GamePanel(self.shell, rival_name, rival.beside(team), seed))
        else:
            self._rival = (_ALONE, None)
        self.playback.restart(team.rules.length)

    def _switch_voting(self) -> None:
        step = self.playback.next_step
        self.panels[0].revise(values_of(self.switch.voting), step)
        if self._rival[0] == _TWIN:
            self.panels[1].revise(values_of(self.switch.when(not self.switch.on)), step)

    def _edit(self, values: dict[str, Any]) -> None:
        for panel in self.panels:
            panel.revise(values, self.playback.next_step)

    def _select(self, index: int, agent: int | None) -> None:
        self.selected = None if agent is None else (index, agent)

    def _select_next(self) -> None:
        everyone: list[tuple[int, int] | None] = [None]
        for index, panel in enumerate(self.panels):
            if panel.inspectable:
                everyone += [(index, agent) for agent in range(panel.count)]
        place = everyone.index(self.selected) if self.selected in everyone else 0
        self.selected = everyone[(place + 1) % len(everyone)]

    @property
    def _stem(self) -> str:
        return short_name(self._team[0]).replace(":", "-")

    def _save_replay(self) -> None:
        recording = self.panels[0].recording()
        stem = self._stem
        self.shell.finish_later(lambda: write_new_record(replays_folder(), stem, recording()))

    def _save_gif(self) -> None:
        sides = [(caption(each.name, each.shown), each.recording()) for each in self.panels]
        world = self.panels[0].world
        self.shell.tell("Drawing the GIF…")
        self.shell.finish_later(functools.partial(_export_apart, self._stem, world, sides))


def _showcase(world: str) -> Side:
    name = showcase(WORLDS[world])
    return name, open_built_in(name)


def _export_apart(stem: str, world: World[Any], sides: list[Any]) -> Path:
    """In a process of its own: pygame may draw on one thread only, and frames must go on."""
    from game.ui.export import drawn

    replays = [(title, recording()) for title, recording in sides]
    try:
        with Processes(1) as pool:
            data = pool.submit(drawn, "GIF", world, replays).result()
    except Refusal as refusal:
        raise Refusal(f"The GIF was not drawn: {refusal}") from refusal
    return write_new(data_folder() / "pictures", stem, ".gif", data)


def _summary(agent: Agent) -> str:
    score = "" if agent.test_score is None else f"{agent.test_score:.2f}"
    return " · ".join(filter(None, (caption("", agent)[1], agent.conditions[:30], score)))
