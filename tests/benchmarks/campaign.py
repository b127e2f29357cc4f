"""How many turns matter in the missions, and what the coach's advice is worth."""

import time

import numpy as np

from game.play.battles import make_battle
from game.play.challenge import make_challenge
from game.play.coach.battle import BattleCoach
from game.play.coach.legion import LegionCoach
from game.play.coach.lessons import costliest
from game.play.contest import Contest
from game.play.fairness import is_fair
from game.play.fight import Fight
from game.play.missions import campaign, figure_of
from game.play.orders import NETWORK
from game.play.saves import Save
from game.storage.agents import open_built_in
from game.training.evaluation import Evaluation
from game.worlds.legion.settings import Rules
from tests.benchmarks.tools import header, row
from tests.campaign import players

WIDTH, DUELS, GAMES, FIRST_SEED = 300, 5, 200, 5000
WEAK_TEAM, WEAK_ARMY = "paper-gen100", "battle:militia"


def finish_duel(contest):
    """The weak team leads the person's legions."""
    while not contest.save.result:
        for cell in contest.own_units:
            contest.give(cell, NETWORK)
        contest.end_turn()
    return contest


def retry_duel(save):
    contest = Contest(save)
    contest.end_turn()
    return -figure_of(finish_duel(contest).save)


def retry_battle(save):
    fight = Fight(save)
    fight.end_turn()
    return figure_of(players.fight_on(fight, players.as_army(WEAK_ARMY)).save)


def coached(name, play, coach_of, retry, sign):
    gains, results, slowest = [], [], 0
    for seed in range(FIRST_SEED, FIRST_SEED + GAMES):
        game = play(seed)
        coach, lessons = coach_of(game), []
        for turn in range(len(game.save.played)):
            began = time.perf_counter()
            lessons.append(coach.question(turn)())
            slowest = max(slowest, time.perf_counter() - began)
        results.append(figure_of(game.save))
        top = costliest(lessons)
        gains.append(retry(coach.retry(top[0])) - sign * results[-1] if top else 0)
    gain = Evaluation(np.array(gains, float), 0)
    better, worse = np.sum(gain.scores > 0), np.sum(gain.scores < 0)
    interval = f"{gain.mean:.1f} ± {gain.margin:.1f}"
    row(name, np.mean(results), interval, f"{better} to {worse}", 1000 * slowest)


def main():
    header("Game", "Turns that matter", "Share")
    for mission in campaign():
        if mission.kind == "hold":
            rules = mission.game().rules
            count = players.turns_that_matter(rules, mission.seed, WIDTH)
            row(mission.title, f"{count} of {rules.turns}", f"{count / rules.turns:.0%}")
    rules = Rules(turns=30)
    count = sum(players.turns_that_matter(rules, seed, WIDTH) for seed in range(DUELS))
    row(f"{DUELS} random Duels", f"{count} of {30 * DUELS}", f"{count / 30 / DUELS:.0%}")
    print(f"\n{sum(not is_fair(rules, seed) for seed in range(1000))} of 1,000 are unfair.\n")

    def duel(seed):
        challenge = make_challenge("duel", WEAK_TEAM, open_built_in(WEAK_TEAM), seed, {})
        return finish_duel(Contest(Save.of(challenge)))

    def battle(seed):
        game = make_battle(WEAK_ARMY, open_built_in(WEAK_ARMY), seed, {"turns": 12})
        return players.fight_by(game, players.as_army(WEAK_ARMY))

    header("Game", "Result", "Gain by retrying", "Better to worse", "Slowest turn, ms")
    coached("Duel", duel, LegionCoach, retry_duel, -1)
    coached("Battle", battle, BattleCoach, retry_battle, 1)
