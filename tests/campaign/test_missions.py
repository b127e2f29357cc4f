import itertools
import json
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest

from game.play import honours
from game.play.drills import drill_config, examine
from game.play.fairness import made_fair
from game.play.missions import campaign, figure_of, mission_of, province_of
from game.play.saves import Save
from game.training.run import Run
from tests.campaign import players

SOLUTIONS = json.loads(Path(__file__).with_name("solutions.json").read_text())
BY_KEY = {mission.key: mission for mission in campaign()}


def each(kind):
    keys = [mission.key for mission in campaign() if mission.kind == kind]
    return pytest.mark.parametrize("mission", [BY_KEY[key] for key in keys], ids=keys)


def drilled(mission, dials):
    run = Run.start(None, drill_config(mission, dials), 1)
    run.finish()
    run.close()
    return examine(mission, run.progress.champion).figure


def test_the_kinds_alternate_and_two_stars_a_mission_open_them_all():
    kinds = [mission.kind.replace("raid", "battle") for mission in campaign()]
    assert kinds == ["hold", "drill", "battle"] * 6
    assert all(mission.opens_at <= 2 * place for place, mission in enumerate(campaign()))


@each("hold")
def test_a_hold_has_three_stars_to_earn_and_none_for_sitting_still(mission):
    game = mission.game()
    result = players.hold_by(game, SOLUTIONS[mission.key]).save.result
    assert mission.stars_for(result.pillage) == 3
    assert mission.stars[0] == result.rival_pillage - 1
    assert 6 <= game.rules.turns <= 12
    lazy = [players.hold_lazily(game, way) for way in ("idle", "garrison", "guard")]
    assert [mission.stars_for(figure) for figure in lazy] == (
        [0, 1, 1] if mission is campaign()[0] else [0, 0, 0]
    )


@each("hold")
def test_half_of_a_holds_turns_have_a_move_that_matters(mission):
    rules = mission.game().rules
    assert players.turns_that_matter(rules, mission.seed, 150) >= rules.turns / 2


def test_the_last_hold_is_best_played_by_letting_a_city_go():
    contest = players.hold_by(BY_KEY["let-go"].game(), SOLUTIONS["let-go"])
    assert any(set(contest.cities) & set(turn.barbarians) for turn in contest.save.played)


@each("raid")
def test_a_raid_has_three_stars_to_earn_and_none_for_one_gate_without_orders(mission):
    game = mission.game()
    result = players.raid_by(game, SOLUTIONS[mission.key]).save.result
    assert mission.stars_for(result.pillage) == 3
    assert mission.stars_for(result.rival_pillage) == 0
    for gate in game.rules.gates:
        lazy = players.raid_by(game, [(gate, None)] * game.rules.turns)
        assert mission.stars_for(figure_of(lazy.save)) == 0
    first, *others = game.rules.gates
    for order in itertools.permutations(others):
        plans = [(gate, None) for gate in (*order, first) * game.rules.turns][: game.rules.turns]
        assert mission.stars_for(figure_of(players.raid_by(game, plans).save)) < 3


@each("battle")
def test_a_battle_has_three_stars_to_earn_and_none_for_garrisons(mission):
    turns = iter(SOLUTIONS[mission.key])
    fight = players.fight_by(mission.game(), lambda _: next(turns))
    assert mission.stars_for(figure_of(fight.save)) == 3
    for name in ("battle:idle", "battle:sit", "battle:spread"):
        lazy = players.fight_by(mission.game(), players.as_army(name))
        assert mission.stars_for(figure_of(lazy.save)) == 0


@each("drill")
def test_a_drill_fails_with_the_plain_preset_and_passes_with_the_right_dials(mission):
    solution = SOLUTIONS[mission.key]
    dials = {dial.setting: dial for dial in mission.dials}
    for setting, value in solution.items():
        assert value in dials[setting].choices.values() or value == round(value, 1)
    assert mission.stars_for(drilled(mission, {})) == 0
    assert mission.stars_for(drilled(mission, solution)) == 3


def test_the_turned_province_needs_voting():
    mission = BY_KEY["other-side"]
    assert mission.stars_for(drilled(mission, SOLUTIONS[mission.key] | {"vote": "none"})) == 0


def test_each_day_has_one_province_of_its_own():
    first, again, second = (made_fair(province_of(date(2027, 3, n)).game()) for n in (1, 1, 2))
    assert first.seed == again.seed != second.seed
    assert mission_of(Save.of(first)).key == "day-2027-03-01"


def test_a_game_with_other_rules_is_no_mission():
    save = Save.of(BY_KEY["sortie"].game())
    assert mission_of(save) is BY_KEY["sortie"]
    save.opponent = save.opponent.changed({"turns": 1})
    assert mission_of(save) is None


def test_only_a_better_result_is_kept_and_help_costs_the_third_star():
    mission = BY_KEY["sortie"]
    best, good = mission.stars[2], mission.stars[0]
    assert honours.record(mission, good)
    assert honours.record(mission, best - 1, assisted=True)
    assert honours.best_feat(mission).stars == 2
    assert honours.record(mission, best)
    assert not honours.record(mission, good)
    assert honours.best_feat(mission) == honours.Feat("sortie", 3, best)


def test_a_damaged_file_loses_only_its_own_result():
    for key in ("sortie", "edge"):
        for figure in BY_KEY[key].stars:
            honours.record(BY_KEY[key], figure)
    (honours.honours_folder() / "edge-3.json").write_text('{"format": 2, "mission": "ed')
    assert {key: feat.stars for key, feat in honours.list_feats().items()} == {
        "sortie": 3,
        "edge": 2,
    }


_WINDOW = """
import sys
from game.play import honours, missions
for figure in range(2000 + int(sys.argv[1]), 0, -2):
    honours.record(missions.campaign()[0], figure)
    print(figure, flush=True)
"""


def test_progress_survives_two_windows_that_are_killed_as_they_write():
    root = Path(__file__).parents[2]
    windows = [
        subprocess.Popen([sys.executable, "-c", _WINDOW, n], stdout=subprocess.PIPE, cwd=root)
        for n in "01"
    ]
    reported = [int(window.stdout.readline()) for _ in range(15) for window in windows]
    for window in windows:
        window.kill()
        window.communicate()
    assert honours.best_feat(campaign()[0]).figure <= min(reported)
