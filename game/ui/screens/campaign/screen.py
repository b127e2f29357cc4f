"""The campaign's map, and the briefing of the mission that is chosen on it."""

import functools
from datetime import date

import msgspec
from pygame import FRect

from game.play import honours
from game.play.missions import KINDS, Mission, campaign, province_of
from game.ui import layout, theme
from game.ui.canvas import Point
from game.ui.controls import Controls
from game.ui.screens.campaign.frontier import Frontier, draw_sketch
from game.ui.shell import Screen
from game.ui.widgets import basic as widgets
from game.ui.widgets.stars import draw_aim, draw_stars, draw_total
from game.worlds.hexes.maps import Map

_SPRITES = {"hold": "city", "drill": "standard", "battle": "battle", "raid": "warband"}
_TASKS = {
    "hold": "You lead the legions for a few turns, and can see where the next warbands arrive.",
    "drill": "You give no orders. You set how a team trains, and it then sits an exam alone.",
    "battle": "You fight another army for the cities. Two legions beat one.",
    "raid": "You lead the warbands, and the legions are the enemy.",
}
_DAILY_PLACE = (15, 1)
_MARKER = 23  # its radius


def _picture_of(mission: Mission) -> str:
    if mission.settings.get("map", {}).get("cities") == []:
        return "legion"
    return "robot" if mission.settings.get("world") == "robots" else _SPRITES[mission.kind]


class Campaign(Screen):
    chosen: Mission

    def enter(self, after: Mission | None = None) -> None:
        """The first mission without a star is chosen, unless the one just left has none."""
        self.daily = province_of(date.today())
        self.feats = honours.list_feats()
        self._daily_feat = honours.best_feat(self.daily)
        missions = [mission for mission in self._missions if self.is_open(mission)]
        if after in missions:
            place = missions.index(after)
            missions = missions[place:] + missions[:place]
        self.chosen = next((each for each in missions if not self._stars(each)), missions[0])

    @property
    def stars(self) -> int:
        return honours.stars_in(self.feats)

    def is_open(self, mission: Mission) -> bool:
        if mission is self.daily:
            return self._stars(campaign()[-1]) > 0
        return self.stars >= mission.opens_at

    def draw(self, ui: Controls) -> None:
        back = "Play", functools.partial(self.shell.go, "play")
        tools = functools.partial(self._draw_total, ui)
        area = self.draw_frame(ui, "The frontier", "Stars open the road", back, tools)
        self._draw_briefing(ui, widgets.panel(ui, layout.right(area, 350, theme.GAP)))
        frontier = Frontier(area)
        frontier.draw_land(ui.canvas)
        places = [*(mission.place for mission in campaign()), _DAILY_PLACE]
        frontier.draw_road(ui.canvas, places, sum(map(self.is_open, self._missions)))
        for number, (mission, place) in enumerate(zip(self._missions, places, strict=True), 1):
            self._draw_marker(ui, frontier.centre(place), number, mission)
        keys = {"Left": lambda: self._step(-1), "Right": lambda: self._step(1)}
        ui.shortcut("Choose the mission before, or the one after", keys)

    @property
    def _missions(self) -> list[Mission]:
        return [*campaign(), self.daily]

    def _feat(self, mission: Mission) -> honours.Feat | None:
        return self._daily_feat if mission is self.daily else self.feats.get(mission.key)

    def _stars(self, mission: Mission) -> int:
        feat = self._feat(mission)
        return feat.stars if feat else 0

    def _step(self, way: int) -> None:
        missions = self._missions
        self.chosen = missions[(missions.index(self.chosen) + way) % len(missions)]

    def _draw_total(self, ui: Controls, bar: FRect) -> None:
        draw_total(ui.canvas, (bar.right - 8, bar.centery), self.stars)

    def _draw_marker(self, ui: Controls, centre: Point, number: int, mission: Mission) -> None:
        canvas, is_open, is_chosen = ui.canvas, self.is_open(mission), mission is self.chosen
        area = FRect(0, 0, 2 * _MARKER + 8, 2 * _MARKER + 8)
        area.center = centre
        choose = functools.partial(setattr, self, "chosen", mission)
        tip = f"{mission.title} ({KINDS[mission.kind]})"
        is_pointed = widgets.declare(ui, area, mission.title, tip, "", choose)
        radius = _MARKER + 3 * (is_chosen or is_pointed or ui.focus == mission.title)
        canvas.circle(centre, radius + 3.5, theme.NIGHT)
        if is_chosen:
            canvas.circle(centre, radius + 7, theme.BRIGHT_GOLD, 4)
        canvas.circle(centre, radius, theme.TEXT if is_open else theme.HOVER)
        if mission is self.daily:
            canvas.sprite("emblems/sun", centre, radius * 1.6, theme.EMBER, 1 if is_open else 0.4)
            return
        canvas.sprite(_picture_of(mission), centre, radius * 1.7, None, 1 if is_open else 0.35)
        corner = centre[0] - radius * 0.85, centre[1] - radius * 0.85
        canvas.circle(corner, 10, theme.NIGHT)
        canvas.text(str(number), corner, theme.LABEL, anchor="center")
        if is_open:
            plate = FRect(0, 0, 54, 19)
            plate.center = centre[0], centre[1] + radius + 5
            canvas.box(plate, theme.NIGHT, 9)
            draw_stars(canvas, plate.center, 14, self._stars(mission))

    def _draw_briefing(self, ui: Controls, area: FRect) -> None:
        mission, feat = self.chosen, self._feat(self.chosen)
        number = self._missions.index(mission) + 1
        place = "Every day" if mission is self.daily else f"Mission {number}"
        widgets.heading(ui, area, f"{place} · {KINDS[mission.kind]}")
        ui.canvas.text(mission.title, layout.top(area, 36, 8).midleft, theme.TITLE, width=area.w)
        widgets.prose(ui, area, mission.story)
        widgets.note(ui, area, _TASKS[mission.kind])
        layout.top(area, 8)
        draw_aim(ui, area, mission, self._stars(mission))
        if feat:
            widgets.note(ui, area, f"Your best: {mission.in_words(feat.figure)}.", theme.SKY)
        box, is_open = layout.bottom(area, 44, 8), self.is_open(mission)
        begin = self._begin if is_open else None
        tip = "Begin this mission"
        widgets.button(ui, box, "Begin", tip, "Space", begin, icon="play", primary=True)
        if not is_open:
            text = f"It opens at {mission.opens_at} stars. You have {self.stars}."
            if mission is self.daily:
                text = "It opens with a star in the last mission."
            widgets.note(ui, layout.bottom(area, 20), text, theme.EMBER)
        if drawn := mission.settings.get("map"):
            draw_sketch(ui.canvas, area, msgspec.convert(drawn, Map), mission.kind == "battle")
        else:
            ui.canvas.sprite(_picture_of(mission), area.center, min(area.h, 150))

    def _begin(self) -> None:
        if self.chosen.kind == "drill":
            self.shell.go("drill", self.chosen)
        else:
            self.shell.go("play", self.chosen.game())
