import pytest

from game.storage.agents import list_runs, open_agent, saved_agents_folder
from game.training.folder import read_progress
from game.training.progress import last_of_each_drag
from game.worlds.foraging.replay import scene_at


@pytest.fixture
def robots(user):
    user.open_settings()
    user.choose("World", "Robots")
    user.choose("Method", "rtNEAT+QwALR")
    user.fill(seed=1, population=8)
    user.until(lambda: user.app.ui.find("Stage: Bush 1"))
    return user.train


def start(user):
    user.click("Start")
    user.until(lambda: user.train.stage.preview.panel.name == "Population", 1 / 60)
    simulation = user.train.training.runner.run.trainer.simulation
    user.until(lambda: simulation.tick > 3, 1 / 60)
    return simulation


def test_edits_before_start_count(user, robots):
    user.press("backspace")
    user.click("blueberry reward", 0.99)
    simulation = start(user)
    assert len(simulation.scenes[0].bushes) == 5
    assert simulation.rules.rewards[0] == 2


def test_bushes_and_rewards_change_under_a_living_population(user, robots):
    simulation = start(user)

    def settled(condition):
        user.until(lambda: condition(scene_at(simulation.scenes, simulation.tick)), 1 / 60)
        user.frames(2, 0.1)

    user.press("space")
    user.until(lambda: robots.stage.preview.playback.time == simulation.tick, 0.1)
    before = scene_at(simulation.scenes, simulation.tick)
    user.drag(user.control("Stage: Bush 1").area.center, user.control("Stage").area.center)
    settled(lambda scene: scene.bushes[0] == (50, 50, 0))
    user.press("3")
    settled(lambda scene: len(scene.bushes) == 7)
    user.click_at(user.control("Stage: Bush 7").area.center, button=3)
    settled(lambda scene: len(scene.bushes) == 6)
    user.press("h")
    settled(lambda scene: scene.rewards != before.rewards)
    user.press("u")
    settled(lambda scene: (scene.bushes, scene.rewards) == (before.bushes, before.rewards))
    user.press("x")
    user.until(lambda: not robots.training.runner)
    labels = [change.label for change in last_of_each_drag(read_progress(list_runs()[0]).changes)]
    assert labels[::2] == ["layout changed", "rewards released, layout released"]


def test_a_robot_can_be_saved_and_culled(user, robots, command):
    simulation = start(user)
    user.press("l", "l")
    user.click("Save")
    user.until(lambda: "Saved" in user.message)
    saved = str(next(saved_agents_folder().iterdir()))
    assert open_agent(saved).network == simulation.brains[1]
    culled = robots.stage.preview.panel.view.residents[1].serial
    assert command("evaluate", saved)["mean"] == open_agent(saved).test_score
    user.click("Cull")
    user.until(lambda: robots.stage.preview.panel.view.residents[1].serial > culled)


def test_the_pace_does_not_change_the_champion(user, robots, command):
    user.fill(episodes=7)
    start(user)
    user.press("f")
    user.until(lambda: not robots.training.runner, 1 / 60)
    flags = ["--seed", 1, "--population", 8, "--episodes", 7, "--out", "run"]
    command("train", "robots", "--method", "rtneat-qwalr", *flags)
    assert open_agent(str(list_runs()[0])) == open_agent("run")


@pytest.mark.parametrize("world", ["robots", "fruit"])
def test_two_foragers_are_watched_edited_and_inspected(user, world):
    user.app.shell.go("watch", [("one", open_agent(f"{world}:rtneat-qwalr"))], 1)
    user.frames()
    user.choose("Rival", f"{world}:scripted")
    user.until(lambda: all(panel.game for panel in user.watch.panels))
    user.click("Timeline")
    user.press("h", "l", "end", "l", "left", "home")
    games = [panel.recording()() for panel in user.watch.panels]
    assert games[0].scenes == games[1].scenes
    assert games[0].rules.rewards is not None
    assert games[0].score < games[1].score


def test_flat_out_a_lone_learner_is_shown_and_saved_as_it_has_learned(user):
    user.open_settings()
    user.choose("World", "Fruit")
    user.choose("Method", "QwALR")
    user.fill(episodes=10**6)
    user.click("Start")
    user.until(
        lambda: (
            user.train.training.runner.run
            and user.train.training.runner.run.trainer.simulation.tick > 50
        ),
        0.1,
    )
    user.press("f", "l", "s")
    user.until(lambda: "Saved" in user.message)
    saved = open_agent(str(next(saved_agents_folder().iterdir())))
    assert saved.network != user.train.training.runner.run.trainer.simulation.brains[0]


def test_an_edit_to_a_stopped_run_counts_once_it_goes_on(user, robots):
    start(user)
    user.press("x")
    user.until(lambda: not robots.training.runner)
    user.until(lambda: robots.stage.preview.panel.agent)
    user.press("h")
    pinned = robots.form.values["rewards"]
    user.click("Resume")
    user.until(lambda: robots.training.current.progress.changes)
    assert robots.training.current.progress.config.rules.rewards == pinned
