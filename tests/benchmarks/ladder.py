"""The ladder's test scores. It writes them where the window reads them."""

from game import api
from game.play.challenge import LADDER, LENGTHS
from game.storage import files
from tests.benchmarks.tools import header, row


def main():
    header("Team", *(f"{turns} turns" for turns in LENGTHS))
    scores = {}
    for name in LADDER:
        scores[name] = {str(turns): api.evaluate(name, turns=turns).mean for turns in LENGTHS}
        row(name, *scores[name].values())
    files.write_record(files.ASSETS / "agents" / "ladder.json", scores)
