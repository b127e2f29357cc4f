"""What a drill rewards, and the presets."""

import pytest
from msgspec.structs import replace

from game import api
from game.training.evaluation import VALIDATION, game_keys
from game.training.folder import read_progress
from game.worlds.legion.provinces import mixture, turmoil
from game.worlds.legion.settings import Provinces
from game.worlds.legion.task import LegionTask
from game.worlds.presets import PRESETS
from tests import oracle

SMALL = {"seed": 1, "radius": 4, "turns": 20, "validation_games": 8}
METHODS = {
    "esp": {"population": 20, "generations": 40},
    "rtneat": {"population": 20, "generations": 90},
    "best": {"hidden": 8, "batch": 4, "rounds": 2},
}


def test_validation_is_the_share_of_the_reward_that_is_missed_and_the_test_is_pillage():
    weights = {"pillage": 0.5, "kills": 1, "garrison": -0.3, "together": 0.7, "march": -1}
    sliders = {f"fitness_{name}": weight for name, weight in weights.items()}
    champion = api.train("legion", "esp", "run", **SMALL, **METHODS["esp"], **sliders, arrivals=2)
    styles = [oracle.style(champion.match(key).replay()) for key in game_keys(1, 8, VALIDATION)]
    reward = sum(weights[name] * style[name] for style in styles for name in weights) / len(styles)
    most, span = 0.5 + 1 + 0.7, sum(map(abs, weights.values()))
    assert champion.validation_score == pytest.approx(100 * (most - reward) / span, abs=1e-3)
    assert champion.test_score == api.evaluate(champion).mean


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("measure", ["march", "kills"])
def test_a_reward_and_a_punishment_give_opposite_styles(method, measure):
    def trained(weight):
        sliders = {"fitness_pillage": 0, f"fitness_{measure}": weight}
        team = api.train("legion", method, str(weight), **SMALL, **METHODS[method], **sliders)
        style = LegionTask(team.rules, team.voting).style(team.network, game_keys(9, 20))
        return getattr(style, measure)

    assert trained(1) > trained(-1) + 0.3


def test_a_drill_is_only_for_training(refused):
    assert "--fitness-kills" in refused("evaluate", "paper", "--fitness-kills", 1)
    assert "fitness_kills" in refused("train", "robots", "--fitness-kills", 1)
    assert "from -1 to 1" in refused("train", "legion", "--fitness-kills", 2)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_trains_and_flags_override_it(command, tmp_path, name):
    preset = PRESETS[name]
    command("train", "--preset", name, "--seconds", 0, "--seed", 4, "--out", "run")
    config = read_progress(tmp_path / "run").config
    assert (config.world, config.method, config.budget.steps) == (preset.world, preset.method, None)
    kept = {key: value for key, value in preset.values.items() if key in config.values()}
    assert kept.items() <= config.values().items()


def test_a_preset_of_another_world_is_refused(refused):
    assert "that preset is for legion" in refused("train", "robots", "--preset", "quick")
    assert "did you mean 'quick'" in refused("train", "--preset", "quik")


def test_milestones_tell_a_trained_team_from_one_that_stands_still():
    def milestones(name):
        agent = api.load(name)
        return agent.home.milestones(agent.rules, agent.voting, agent.network, game_keys(1, 30))

    assert milestones("idle") == []
    assert "beats the hand-written team" not in milestones("paper-gen20")
    assert {"holds every city", "beats the hand-written team"} <= set(milestones("best"))


def test_a_weight_without_effect_is_refused(refused):
    assert "nothing is rewarded" in refused("train", "legion", "--fitness-pillage", 0)
    assert "lone legion" in refused("train", "legion", "--legions", 1, "--fitness-together", 1)


def test_a_drilled_champion_says_so_and_passes_its_drill_on(command):
    command("train", "--preset", "quick", "--fitness-kills", 1, "--generations", 1, "--out", "one")
    heir = command("train", "--from", "one", "--population", 4, "--generations", 1)
    assert heir["drill"] == api.load("one").drill
    assert heir["drill"]["fitness_kills"] == 1


@pytest.mark.parametrize("method", METHODS)
def test_mixed_provinces_choose_the_champion_and_leave_a_given_rule_fixed(tmp_path, method):
    small = METHODS[method] | {"generations": 1, "rounds": None}
    values = {"provinces": "mixed", "legions": 3, "turns": 6, "validation_games": 20, "seed": 1}
    champion = api.train("legion", method, "run", **small, **values)
    config = read_progress(tmp_path / "run").config
    provinces = mixture(config.rules, config.learning[Provinces])
    assert {rules.legions for rules in provinces} == {3}
    assert {4, 8, 32} <= {rules.radius for rules in provinces}
    assert {rules.cities for rules in provinces} == set(range(1, 7))
    assert any(rules.mountains for rules in provinces)
    scores = [
        replace(champion, rules=rules).match(key).replay().score / turmoil(rules)
        for key in game_keys(1, 20, VALIDATION)
        for rules in [provinces[key % len(provinces)]]
    ]
    assert champion.validation_score == pytest.approx(sum(scores) / 20)
    assert champion.test_score == api.evaluate(champion).mean


def test_an_ancestors_rules_are_not_given_ones(command, tmp_path):
    command("train", "--from", "paper", "--provinces", "mixed", "--seconds", 0, "--out", "run")
    assert read_progress(tmp_path / "run").config.learning[Provinces] == Provinces("mixed")
